/* Adding up what each cause does: to how many samples, in which processes, through which files. */
#pragma once

#include "findings/findings.h"

enum part {
	PART_INSTRUCTION,
	PART_FRAME,
	PART_DATA,
	PART_DOUBT, /* the sample has an owner, which may be wrong */
	PARTS,
};

/* One occurrence of a cause. */
struct strike {
	enum finding_kind kind;
	enum part part;
	event_id event; /* its task is the one struck */
	uint16_t attr;
	bool is_minor;  /* it matters no more than a frame does */
	event_id proof; /* a better event to look at, or 0 */
	uint64_t address;
	map_id map;          /* that it concerns, or 0 */
	const char *culprit; /* a path or the like that lasts, one pointer for each; or NULL */
};

/* The strikes on one process, or through one culprit. */
struct heap {
	struct strike first;
	task_id process; /* of that one */
	event_id last;
	uint64_t count;
};

struct heaps {
	GArray *list;        /* of struct heap, as they came */
	GHashTable *numbers; /* in that list, from 1 */
};

struct toll {
	uint64_t count;   /* of samples, or of whatever was counted if there are none */
	uint64_t samples; /* each counts once, for the first of its parts that was struck */
	uint64_t parts[PARTS];
	struct heaps processes; /* by leader */
	struct heaps culprits;
};

struct tolls;

struct tolls *tolls_new(const struct model *model);
void tolls_free(struct tolls *tolls);

/* For a sample; they must come in order. */
void tolls_strike(struct tolls *tolls, const struct strike *strike);

/* For @count of something other than samples, in @task's process. */
void tolls_count(struct tolls *tolls, const struct strike *strike, task_id task, uint64_t count);

/* NULL if the cause never struck. */
const struct toll *tolls_get(const struct tolls *tolls, enum finding_kind kind);

/* Whether it struck enough of some perf event's samples for its urgency. */
bool tolls_warn(const struct tolls *tolls, enum finding_kind kind);

/* Puts the largest first. */
int heap_compare(const void *first, const void *second);

/* At @most so many, in that order. */
GPtrArray *heaps_largest(const struct heaps *heaps, unsigned most);
