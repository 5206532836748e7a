#include "config.h"

#include "base/hash.h"
#include "perfdata/attr_map.h"

void attr_map_init(struct attr_map *map)
{
	*map = (struct attr_map){
		.attrs = g_ptr_array_new(),
		.by_id = g_hash_table_new_full(hash_u64, g_int64_equal, g_free, NULL),
	};
}

void attr_map_clear(struct attr_map *map)
{
	g_ptr_array_unref(map->attrs);
	g_hash_table_unref(map->by_id);
}

void attr_map_add_id(struct attr_map *map, const struct attr *attr, uint64_t id)
{
	g_hash_table_replace(map->by_id, g_memdup2(&id, sizeof id), (void *)attr);
	map->recent[id % G_N_ELEMENTS(map->recent)].id = 0;
}

void attr_map_add(struct attr_map *map, const struct attr *attr)
{
	g_ptr_array_add(map->attrs, (void *)attr);
	map->first = map->attrs->pdata[0];
	for (unsigned i = 0; i < attr->ids->len; i++)
		attr_map_add_id(map, attr, g_array_index(attr->ids, uint64_t, i));
}

const struct attr *attr_map_find_id(struct attr_map *map, uint64_t id)
{
	const unsigned slot = id % G_N_ELEMENTS(map->recent);

	if (map->recent[slot].id != id) {
		map->recent[slot].id = id;
		map->recent[slot].attr = g_hash_table_lookup(map->by_id, &id);
	}
	return map->recent[slot].attr;
}
