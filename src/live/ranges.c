#include "config.h"

#include "live/ranges.h"

static struct range *item(const struct ranges *set, unsigned index)
{
	return &g_array_index(set->items, struct range, index);
}

/* The index of the first range that ends after @address. */
static unsigned first_after(const struct ranges *set, uint64_t address)
{
	unsigned low = 0;
	unsigned high = ranges_count(set);

	while (low < high) {
		const unsigned middle = low + (high - low) / 2;

		if (item(set, middle)->end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void ranges_clear(struct ranges *set)
{
	g_clear_pointer(&set->items, g_array_unref);
}

void ranges_add(struct ranges *set, struct range range)
{
	if (range_is_empty(range))
		return;
	if (!set->items)
		set->items = g_array_new(false, false, sizeof(struct range));

	const unsigned first = range.start ? first_after(set, range.start - 1) : 0;
	unsigned last = first;

	for (; last < ranges_count(set) && item(set, last)->start <= range.end; last++) {
		range.start = MIN(range.start, item(set, last)->start);
		range.end = MAX(range.end, item(set, last)->end);
	}
	g_array_remove_range(set->items, first, last - first);
	g_array_insert_val(set->items, first, range);
}

void ranges_add_all(struct ranges *set, const struct ranges *other)
{
	for (unsigned i = 0; i < ranges_count(other); i++)
		ranges_add(set, *item(other, i));
}

void ranges_remove(struct ranges *set, struct range range)
{
	if (!ranges_overlap(set, range))
		return;

	const unsigned first = first_after(set, range.start);
	unsigned last = first;

	while (last < ranges_count(set) && item(set, last)->start < range.end)
		last++;

	const struct range below = { item(set, first)->start, range.start };
	const struct range above = { range.end, item(set, last - 1)->end };

	g_array_remove_range(set->items, first, last - first);
	ranges_add(set, below);
	ranges_add(set, above);
}

struct range ranges_first_within(const struct ranges *set, struct range range)
{
	const unsigned index = first_after(set, range.start);

	if (index == ranges_count(set))
		return (struct range){ 0, 0 };
	return (struct range){ MAX(range.start, item(set, index)->start),
			       MIN(range.end, item(set, index)->end) };
}
