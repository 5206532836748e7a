/* The tracepoints that make a replay exact, as tracefs describes them. */
#pragma once

#include "live/ranges.h"
#include "perfdata/record.h"

enum call_kind {
	CALL_OTHER, /* what it does to the maps, other records tell */
	CALL_MUNMAP,
	CALL_MREMAP,
	CALL_BRK,
	CALL_SHMDT,
};

enum {
	CALL_VALUES = 4,
};

struct tracefs_event {
	char *name; /* "syscalls:sys_enter_munmap" */
	uint64_t config;
	enum call_kind call;
	bool is_entry;
	struct tep_format_field *fields[CALL_VALUES];
	struct ranges padding; /* the offsets in its data that belong to no field */
};

struct tracefs {
	GArray *list; /* of struct tracefs_event; every exit comes before the first entry */
	GBytes *tracing_data;
	struct tep_handle *formats;
};

/* NULL if tracefs is out of reach or lacks the system calls. Mounts nothing that others can see. */
struct tracefs *tracefs_load(void);
void tracefs_free(struct tracefs *tracepoints);

/*
 * Zeroes the padding in the bytes that @sample was parsed from. The kernel leaves there what the
 * CPU's previous tracepoint had, such as the start of a stranger's name.
 */
void tracefs_scrub(const struct tracefs_event *tracepoint, const struct record *sample);

/* An entry's first arguments, or an exit's result. What @sample lacks is 0. */
void tracefs_read_values(const struct tracefs_event *tracepoint, const struct record *sample,
			 uint64_t values[CALL_VALUES]);
