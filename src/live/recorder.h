/* Moves records from the rings to the stream, and fills in from /proc what they do not tell. */
#pragma once

#include "live/events.h"
#include "live/stream.h"

struct recorder;

/* The capture begins here: what the events saw earlier is dropped. It borrows all three. */
struct recorder *recorder_new(const struct events *events, struct stream *stream,
			      const struct capture_options *options);
void recorder_free(struct recorder *recorder);

/* Follows @pid from its exec. */
void recorder_await(struct recorder *recorder, int32_t pid);

/*
 * Describes the processes in @pids, of int32_t, or all if the capture is of the whole system, and
 * follows them. Adds those whose maps were read to @mapped, a set of pids, and returns how many
 * would not show theirs.
 */
unsigned recorder_attach(struct recorder *recorder, const GArray *pids, GHashTable *mapped);

/* Passes on what has happened, and does the reading of /proc that is due. */
void recorder_step(struct recorder *recorder);

/* The last step, in which all reading is due. */
void recorder_finish(struct recorder *recorder);

uint64_t recorder_lost(const struct recorder *recorder);
