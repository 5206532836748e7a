/* Which attr a record belongs to, by the event id in it. */
#pragma once

#include "perfdata/attr.h"

struct attr_map {
	GPtrArray *attrs; /* borrowed, in the file's order */
	GHashTable *by_id;
	const struct attr *first;
	/* Ids come in bursts from one buffer, and differ in their low bits. */
	struct {
		uint64_t id;
		const struct attr *attr;
	} recent[64];
};

void attr_map_init(struct attr_map *map);
void attr_map_clear(struct attr_map *map);

void attr_map_add(struct attr_map *map, const struct attr *attr);
void attr_map_add_id(struct attr_map *map, const struct attr *attr, uint64_t id);

/* NULL if no attr has this id. */
const struct attr *attr_map_find_id(struct attr_map *map, uint64_t id);

/* There must be an attr. All keep the id in the same place, so the first one's layout finds it. */
static inline const struct attr *attr_map_find(struct attr_map *map, uint32_t type,
					       struct cursor body)
{
	const struct attr *first = map->first;

	if (map->attrs->len == 1 || !attr_samples(first, PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER))
		return first;
	cursor_skip(&body, type == PERF_RECORD_SAMPLE
				   ? first->sample_id_offset
				   : cursor_left(&body) - first->trailer_id_offset);

	const uint64_t id = cursor_u64(&body);

	return id ? attr_map_find_id(map, id) : first;
}
