#include "config.h"

#include <sys/mman.h>

#include "base/i18n.h"
#include "base/table.h"

enum {
	FIRST_CAPACITY = 64 << 10,
	READY_STEP = 256 << 10,
};

void table_reserve(struct table *table, size_t bytes)
{
	size_t capacity = MAX(table->capacity, FIRST_CAPACITY);

	while (capacity < bytes)
		capacity *= 2;

	void *entries = table->entries
				? mremap(table->entries, table->capacity, capacity, MREMAP_MAYMOVE)
				: mmap(NULL, capacity, PROT_READ | PROT_WRITE,
				       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (entries == MAP_FAILED)
		g_error("%s", _("out of memory"));
	table->entries = entries;
	table->capacity = capacity;
}

void table_make_ready(struct table *table, size_t bytes)
{
	if (bytes > table->capacity)
		table_reserve(table, bytes);

	const size_t ready = MIN(table->capacity, bytes - bytes % READY_STEP + READY_STEP);

	/*
	 * A small table may never fill what it has. Kernels before 5.14 refuse, and fault as usual.
	 */
	if (table->ready >= READY_STEP)
		madvise((char *)table->entries + table->ready, ready - table->ready,
			MADV_POPULATE_WRITE);
	table->ready = ready;
}

void table_clear(struct table *table)
{
	if (table->entries)
		munmap(table->entries, table->capacity);
	*table = (struct table){ 0 };
}
