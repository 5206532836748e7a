/* Samples added up by file, symbol or task, for each perf event apart. */
#pragma once

#include "query/session.h"
#include "symbols/symbols.h"

enum profile_kind {
	PROFILE_FILES,
	PROFILE_SYMBOLS,
	PROFILE_TASKS,
	PROFILE_DATA, /* by the file at the data address */
};

struct bucket {
	/* What its samples have in common. */
	const char *path; /* as recorded, but with * for the number of an injected file; or NULL */
	const char *symbol; /* or NULL */
	task_id task;
	uint16_t attr;
	uint16_t trust; /* enum trust */

	enum nameless nameless; /* of its first sample */
	uint64_t samples;
	uint64_t period;
	uint64_t event_period; /* of all buckets of its perf event */
	map_id map;            /* of its first sample */
	event_id event;        /* its first sample, or else the event that made that map */
	uint64_t address;      /* of that sample, if it was read; for data, the first but 0 */
};

struct profile {
	GPtrArray *buckets; /* by perf event, and then the largest first */
	GStringChunk *strings;
};

/* Counts the samples that pass the session's filter. False if cancelled. Clear @out either way. */
bool profile_count(struct session *session, enum profile_kind kind, struct profile *out,
		   GError **error);
void profile_clear(struct profile *profile);

/* The sampled instructions in @map, of every perf event, over the whole recording. */
uint64_t profile_map_samples(const struct model *model, map_id map);
