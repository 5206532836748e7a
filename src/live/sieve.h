/* Passes the records of the processes that are followed on to the stream, and drops all others. */
#pragma once

#include "live/events.h"
#include "live/followed.h"
#include "live/stream.h"

struct sieve {
	const struct events *events;
	struct stream *stream;
	bool keeps_all;
	int32_t awaited;       /* a process to follow from its exec; or 0 */
	GHashTable *processes; /* those followed; their children join them */
	GHashTable *doubted;   /* the pids of those among them that may have doubts */
	uint64_t lost;         /* records, so far */
};

void sieve_init(struct sieve *sieve, const struct events *events, struct stream *stream,
		bool keeps_all);
void sieve_clear(struct sieve *sieve);

/* Edits the records in place. */
void sieve_pass(struct sieve *sieve, const struct batch *batch);

/* Drops all from @batch but the entries to the system calls that it leaves unfinished. */
void sieve_keep_open_calls(const struct sieve *sieve, struct batch *batch);

/* Adds to @born the tids that are forked in @batch. */
void sieve_find_births(const struct sieve *sieve, const struct batch *batch, GHashTable *born);

/* Asks for @range of @process to be read from /proc. */
void sieve_doubt(struct sieve *sieve, struct process *process, struct range range);
