/* The tasks that /proc lists, for those that no record announced: at an attach, or after a loss. */
#pragma once

#include "live/sieve.h"

struct census_entry {
	struct proc_status status;
	GArray *threads;       /* of struct proc_thread; NULL until they are read */
	struct proc_maps maps; /* empty unless they are read */
};

/*
 * Those of @processes, of struct proc_status, whose pids are in @chosen, or all if that is NULL.
 * An array of struct census_entry, which clears them.
 */
GArray *census_new(const GArray *processes, GHashTable *chosen);

void census_read_threads(GArray *census);

/*
 * Follows and announces the tasks that @sieve does not know, and any maps that were read. Those in
 * @born are left to their own FORK records, which have yet to pass.
 */
void census_announce(const GArray *census, struct sieve *sieve, GHashTable *born, uint64_t time);

/*
 * Ends the followed tasks that were known before @taken, when the census began, and are not in it.
 */
void census_bury(const GArray *census, struct sieve *sieve, uint64_t taken, uint64_t time);
