/*
 * An array that grows to millions of entries, one for each event or map. It differs from GArray in
 * adding an entry without a call, and in having its pages faulted in many at a time.
 *
 * Huge pages would save a little more, but cost several times as much in a virtual machine that
 * hands free memory back to its host.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

struct table {
	void *entries; /* moves as the table grows */
	uint32_t count;
	size_t capacity; /* in bytes */
	size_t ready;    /* the bytes that are faulted in */
};

/* The entries stay where they are while they take no more than @bytes. */
void table_reserve(struct table *table, size_t bytes);
void table_make_ready(struct table *table, size_t bytes);
void table_clear(struct table *table);

/*
 * Adds @count entries of @size bytes each, and gives the first. Those never used before are zero.
 */
static inline void *table_extend(struct table *table, size_t size, uint32_t count)
{
	const size_t used = table->count * size;

	if (G_UNLIKELY(used + count * size > table->ready))
		table_make_ready(table, used + count * size);
	table->count += count;
	return (char *)table->entries + used;
}

#define table_add(table, type) ((type *)table_extend(table, sizeof(type), 1))
#define table_at(table, type, index) ((type *)(table)->entries + (index))
