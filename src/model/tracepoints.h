/* The tracepoints that serve the replay: which perf events they are, and where their fields lie. */
#pragma once

#include "perfdata/recording.h"

enum call {
	CALL_NONE,
	CALL_MMAP,
	CALL_MUNMAP,
	CALL_MREMAP,
	CALL_MADVISE,
	CALL_BRK,
	CALL_SHMDT,
	CALL_NEWTASK,
	CALL_EXEC, /* often recorded with the rest, though COMM says it sooner */
	CALL_COUNT,
};

enum {
	CALL_FIELDS_MAX = 4,
};

struct tracepoint {
	enum call call;
	bool is_exit;
	bool is_complete; /* every call is there, both ends of it */
	struct tep_format_field *fields[CALL_FIELDS_MAX];
};

/* Sets @out, of struct tracepoint, to one for each attr. */
void tracepoints_find(const struct recording *recording, GArray *out);

/*
 * The call's arguments in the order of its manual page (of mmap: address and length; of a new task:
 * the clone flags), or an exit's result. False if the sample is too short.
 */
bool tracepoint_read(const struct tracepoint *tracepoint, const struct record *sample,
		     uint64_t values[CALL_FIELDS_MAX]);
