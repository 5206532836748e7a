/*
 * The kernel's ring buffers, one for each CPU, merged by time.
 *
 * A thread of their own empties them into memory whenever one is half full, so that reading /proc
 * or writing to a slow disk loses nothing.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "live/layout.h"

/*
 * Whole records, oldest first. A record is stamped before it is written, so one from another CPU
 * may come late; but whatever caused a record comes before it.
 */
struct batch {
	GByteArray *records;
	uint64_t horizon; /* the moment when it was taken; no record is newer */
};

struct rings;

/* As large as the budget of locked memory allows. */
struct rings *rings_open(GError **error);
void rings_free(struct rings *rings);

unsigned rings_count(const struct rings *rings);

/* Opens an event on @tid, or on every task if that is -1, that writes to @ring. -1 sets errno. */
int rings_open_event(const struct rings *rings, unsigned ring, struct perf_event_attr attr,
		     int32_t tid);

/* Replaces the contents of @batch with all that has happened since the last call. */
void rings_take(struct rings *rings, struct batch *batch);

/* Makes the kernel report now what it has lost, and not with the next record of that CPU. */
void rings_flush_losses(struct rings *rings);

void batch_clear(struct batch *batch);

/* The record after @record, or the first if that is NULL; NULL at the end. */
static inline struct perf_event_header *batch_next(const struct batch *batch,
						   struct perf_event_header *record)
{
	if (!batch->records->len)
		return NULL;

	uint8_t *next = record ? (uint8_t *)record + record->size : batch->records->data;

	return next < batch->records->data + batch->records->len ? (struct perf_event_header *)next
								 : NULL;
}
