#include "config.h"

#include <sys/mman.h>

#include "base/i18n.h"
#include "base/table.h"

enum {
	FIRST_CAPACITY = 64 << 10,
	HUGE_PAGE = 2 << 20,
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
	if (capacity > HUGE_PAGE)
		madvise(entries, capacity, MADV_HUGEPAGE);
	table->entries = entries;
	table->capacity = capacity;
}

void table_clear(struct table *table)
{
	if (table->entries)
		munmap(table->entries, table->capacity);
	*table = (struct table){ 0 };
}
