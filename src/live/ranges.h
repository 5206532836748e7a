/* A set of addresses. All zeros is the empty set. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct range {
	uint64_t start;
	uint64_t end;
};

struct ranges {
	GArray *items; /* of struct range: sorted, and none touches another */
};

void ranges_clear(struct ranges *set);
void ranges_add(struct ranges *set, struct range range);
void ranges_add_all(struct ranges *set, const struct ranges *other);
void ranges_remove(struct ranges *set, struct range range);

/* The lowest part of @range that is in the set; empty if there is none. */
struct range ranges_first_within(const struct ranges *set, struct range range);

static inline bool range_is_empty(struct range range)
{
	return range.start >= range.end;
}

static inline unsigned ranges_count(const struct ranges *set)
{
	return set->items ? set->items->len : 0;
}

static inline bool ranges_overlap(const struct ranges *set, struct range range)
{
	return !range_is_empty(ranges_first_within(set, range));
}
