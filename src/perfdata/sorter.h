/*
 * Puts records in perf's order. The recorder copies one CPU's buffer after another, so a file is a
 * series of sorted runs, with a marker after each round of the buffers:
 *
 *	| 1 3 5 | 2 4 |  round  | 6 9 | 4 7 8 |  round  ...
 *
 * A marker releases what is no newer than the newest time at the marker before: here the second
 * releases 1 2 3 4 4 5. Equal times keep the order of arrival.
 */
#pragma once

#include "perfdata/entry.h"

struct sorter;

struct timed_entry {
	uint64_t time;
	struct entry entry;
};

/* Takes the next @count entries in order. */
typedef void sorter_sink(const struct timed_entry *entries, unsigned count, void *data);

struct sorter *sorter_new(sorter_sink *sink, void *data);
void sorter_free(struct sorter *sorter);

void sorter_add(struct sorter *sorter, uint64_t time, struct entry entry);
void sorter_end_round(struct sorter *sorter);
void sorter_release_all(struct sorter *sorter);
