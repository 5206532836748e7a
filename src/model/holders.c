/*
 * A map is filed under its size, rounded up to a power of two, and the cell of that size in which
 * it starts. So for each size, an address is held only by maps of its own cell and the one below.
 */
#include "config.h"

#include "base/hash.h"
#include "base/i18n.h"
#include "model/holders.h"
#include "model/store.h"

enum {
	SIZES = 64,
	/* Few enough to stay in the cache; a list has some forty strangers at ten million maps. */
	LISTS = 1 << 18,
};

static map_id *list_of(const struct holders *holders, unsigned size, uint64_t cell)
{
	return table_at(&holders->newest, map_id, hash_mix(hash_mix(0, size), cell) % LISTS);
}

static map_id older_than(const struct holders *holders, map_id id)
{
	return *table_at(&holders->older, map_id, id);
}

static void file_map(struct holders *holders, const struct map *map, map_id id)
{
	const unsigned size = MIN(g_bit_storage(map->end - map->start - 1), SIZES - 1);
	map_id *list = list_of(holders, size, map->start >> size);

	*table_add(&holders->older, map_id) = *list;
	*list = id;
	holders->sizes |= UINT64_C(1) << size;
}

static bool file_new_maps(struct model *model, const struct progress *progress, GError **error)
{
	struct holders *holders = &model->holders;

	if (!holders->older.count) {
		table_reserve(&holders->newest, LISTS * sizeof(map_id));
		table_add(&holders->older, map_id);
	}
	for (map_id id = holders->older.count; id <= model->totals.maps; id++) {
		file_map(holders, map_at(model, id), id);
		if (!progress_step(progress, N_("Indexing addresses"), id, model->totals.maps,
				   error))
			return false;
	}
	return true;
}

/* A walk through all the lists that can have an address's holders, newest first. */
struct walk {
	const struct model *model;
	uint64_t address;
	map_id heads[2 * SIZES]; /* each is a holder, and no two are the same */
	unsigned count;
};

static void follow_list(struct walk *walk, map_id id)
{
	for (; id; id = older_than(&walk->model->holders, id)) {
		const struct map *map = map_at(walk->model, id);

		if (walk->address - map->start < map->end - map->start)
			break;
	}
	/* Two cells may share a list. */
	for (unsigned i = 0; i < walk->count; i++)
		if (walk->heads[i] == id)
			return;
	if (id)
		walk->heads[walk->count++] = id;
}

static map_id take_newest(struct walk *walk)
{
	unsigned newest = 0;

	for (unsigned i = 1; i < walk->count; i++)
		if (walk->heads[i] > walk->heads[newest])
			newest = i;

	const map_id id = walk->heads[newest];

	walk->heads[newest] = walk->heads[--walk->count];
	follow_list(walk, older_than(&walk->model->holders, id));
	return id;
}

GArray *holders_find(struct model *model, uint64_t address, const struct progress *progress,
		     GError **error)
{
	const struct holders *holders = &model->holders;
	struct walk walk = { .model = model, .address = address };
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(map_id));

	if (!file_new_maps(model, progress, error))
		return NULL;
	for (unsigned size = 0; size < SIZES; size++) {
		if (holders->sizes >> size & 1) {
			follow_list(&walk, *list_of(holders, size, address >> size));
			follow_list(&walk, *list_of(holders, size, (address >> size) - 1));
		}
	}
	while (walk.count) {
		const map_id id = take_newest(&walk);

		g_array_append_val(found, id);
		if (!progress_step(progress, N_("searching"), found->len, 0, error))
			return NULL;
	}
	return g_steal_pointer(&found);
}
