/* Reads a process's maps again, to settle the doubts about it. */
#pragma once

#include "live/followed.h"
#include "live/stream.h"

/* Announces what @maps has, or that it has nothing, on the pages in @wanted. */
void reread_announce(struct stream *stream, uint64_t time, int32_t pid,
		     const struct proc_maps *maps, const struct ranges *wanted);

/* Doubts every page on which @process's records may disagree with @maps, its present ones. */
void reread_doubt_changes(struct process *process, const struct proc_maps *maps);
