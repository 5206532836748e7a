/*
 * An array that grows to millions of entries, one for each event or map. It differs from GArray in
 * living on huge pages once it is large: faulting in small ones costs more than filling them.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

struct table {
	void *entries; /* moves as the table grows */
	uint32_t count;
	size_t capacity; /* in bytes */
};

void table_reserve(struct table *table, size_t bytes);
void table_clear(struct table *table);

/* Adds @count entries of @size bytes each, and gives the first. Those never used before are zero.
 */
static inline void *table_extend(struct table *table, size_t size, uint32_t count)
{
	const size_t used = table->count * size;

	if (G_UNLIKELY(used + count * size > table->capacity))
		table_reserve(table, used + count * size);
	table->count += count;
	return (char *)table->entries + used;
}

#define table_add(table, type) ((type *)table_extend(table, sizeof(type), 1))
#define table_at(table, type, index) ((type *)(table)->entries + (index))
