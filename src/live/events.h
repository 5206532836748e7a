/*
 * The perf events of a capture. They are CPU-wide, with tracepoints, where that is permitted: it
 * costs less, whatever is watched. Otherwise there is one for each thread and CPU, which new tasks
 * inherit.
 */
#pragma once

#include "live/capture.h"
#include "live/rings.h"
#include "live/tracefs.h"

struct events {
	struct rings *rings;
	GPtrArray *attrs;            /* of struct attr: the clock, then the tracepoints */
	struct tracefs *tracepoints; /* NULL if there are none */
	bool may_repeat; /* a thread may have its own events and inherited ones, and report twice */
	GArray *fds;
	GHashTable *tracepoint_ids; /* the kernel's id, to the index among the attrs */
};

/*
 * The events count at once; for a command, from the exec of this thread's next child at the
 * latest. @pids, of int32_t, are the processes to attach to.
 */
struct events *events_open(const struct capture_options *options, const GArray *pids,
			   GError **error);

/* Does not wait for the kernel to take the tracepoints down. */
void events_free(struct events *events);

/* The event that has the kernel's @id. */
const struct attr *events_attr(const struct events *events, uint64_t id);

/* NULL for the clock. */
const struct tracefs_event *events_tracepoint(const struct events *events, const struct attr *attr);
