#include "config.h"

#include "model/history.h"
#include "model/store.h"

enum {
	/* A copy of code is made writable and then executable, and each of those is a map. */
	COPY_STEPS_MAX = 6,
};

static void close_tenure(GArray *tenures, event_id until, enum tenure_end end)
{
	struct tenure *last =
		tenures->len ? &g_array_index(tenures, struct tenure, tenures->len - 1) : NULL;

	if (last && !last->until) {
		last->until = until;
		last->end = end;
	}
}

static void add_change(const struct model *model, map_id id, GArray *tenures)
{
	const struct map *map = map_at(model, id);
	const struct tenure tenure = { .map = id };

	close_tenure(tenures, map->event, map_is_hole(map) ? TENURE_UNMAPPED : TENURE_REPLACED);
	if (!map_is_hole(map))
		g_array_append_val(tenures, tenure);
}

void history_of_address(const struct model *model, group_id group, const GArray *holders,
			GArray *out)
{
	g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(group_id));
	unsigned unread = holders->len;

	for (; group; group = model_group(model, group)->source)
		g_array_append_val(chain, group);

	g_array_set_size(out, 0);
	for (unsigned i = chain->len; i--;) {
		const group_id id = g_array_index(chain, group_id, i);
		const struct group *current = model_group(model, id);
		const event_id left =
			i ? model_group(model, g_array_index(chain, group_id, i - 1))->born
			  : UINT32_MAX;

		if (current->origin == GROUP_EXEC)
			close_tenure(out, current->born, TENURE_EXEC);
		for (; unread; unread--) {
			const map_id holder = g_array_index(holders, map_id, unread - 1);

			if (map_at(model, holder)->event >= left)
				break;
			if (model_map_group(model, holder) == id)
				add_change(model, holder, out);
		}
	}
}

/* The piece that held @address just before @id was made. */
static struct piece owner_before(struct model *model, map_id id, uint64_t address)
{
	return model_lookup(model, model_map_group(model, id), map_at(model, id)->event - 1,
			    address);
}

/* The hole that a traced munmap made just before @id filled it; 0 if there is none. */
static map_id hole_just_filled(const struct model *model, map_id id)
{
	enum {
		CHANGES_BETWEEN = 4
	};
	const group_id group = model_map_group(model, id);

	for (map_id earlier = id - 1; earlier && id - earlier <= CHANGES_BETWEEN; earlier--) {
		const struct map *hole = map_at(model, earlier);

		if (hole->cause == MAP_UNMAPPED && hole->start == map_at(model, id)->start &&
		    hole->end == map_at(model, id)->end && model_map_group(model, earlier) == group)
			return earlier;
	}
	return 0;
}

static bool is_file_code(const struct model *model, const struct map *map)
{
	return file_at(model, map->file)->kind == FILE_REGULAR && (map->perms & PERM_EXEC);
}

/* Each map knows one of its victims. Following those spares JIT code a look into the past. */
static bool may_cover_code(const struct model *model, map_id id)
{
	for (int step = 0; id && step < COPY_STEPS_MAX; step++) {
		id = map_at(model, id)->victim
			     ?: map_at(model, hole_just_filled(model, id))->victim;
		if (id && is_file_code(model, map_at(model, id)))
			return true;
	}
	return false;
}

/*
 * Anonymous memory that merely reuses the place of an unloaded library is no copy of its code. A
 * copy lies within the code that it replaces.
 */
static bool is_copy_of(const struct model *model, const struct map *copy, const struct piece *code)
{
	const struct map *original = map_at(model, code->map);

	return is_file_code(model, original) && original->start <= copy->start &&
	       copy->end <= original->end;
}

struct piece history_covered_code(struct model *model, map_id id, uint64_t address)
{
	if (!(map_at(model, id)->perms & PERM_EXEC) || !may_cover_code(model, id))
		return (struct piece){ 0 };
	for (int step = 0; step < COPY_STEPS_MAX; step++) {
		const struct map *map = map_at(model, id);

		if (file_at(model, map->file)->kind != FILE_ANONYMOUS ||
		    !model_event_phase(model, map->event)->task)
			break;

		struct piece before =
			map->victims ? owner_before(model, id, address) : (struct piece){ 0 };
		const map_id hole = before.map ? 0 : hole_just_filled(model, id);

		if (hole)
			before = owner_before(model, hole, address);
		if (!before.map)
			break;
		if (is_copy_of(model, map_at(model, id), &before))
			return before;
		id = before.map;
	}
	return (struct piece){ 0 };
}
