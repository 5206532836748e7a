#include "config.h"

#include "model/files.h"
#include "model/fixups.h"

bool model_same_contents(const struct model *model, const struct map *a, const struct map *b)
{
	const struct file *first = file_at(model, a->file);
	const struct file *second = file_at(model, b->file);

	if (first->kind == FILE_ANONYMOUS && second->kind == FILE_ANONYMOUS)
		return true;
	if (first->kind == FILE_SPECIAL && first->path == second->path)
		return true;
	return a->start - a->offset == b->start - b->offset &&
	       (first == second || files_may_be_same(first, second));
}

/*
 * A loader maps a whole file to reserve the room, lays the segments over that in rising order, and
 * ends with anonymous memory for .bss. A segment that merges with the rest takes the first map's
 * part.
 */
static bool is_loading(const struct model *model, const struct map *map, const struct map *old)
{
	enum {
		CHANGES_PER_LOAD = 64
	};
	const bool is_segment = old->fixup == FIXUP_LOADER;
	const struct map *segment = old;
	bool has_code = is_segment || (old->perms & PERM_EXEC);

	if ((old->offset && !is_segment) || old->cause != MAP_ANNOUNCED || map->start < old->start)
		return false;

	/* Other threads' maps may come between. */
	const struct map *change = old;

	for (int seen = 0; map_at(model, change->next) != map; seen++) {
		if (!change->next || seen == CHANGES_PER_LOAD)
			return false;
		change = map_at(model, change->next);
		if (change->file == old->file) {
			segment = change;
			has_code |= (change->perms & PERM_EXEC) != 0;
		}
	}
	if (map->file == old->file)
		return (has_code || (map->perms & PERM_EXEC)) && map->start > segment->start &&
		       map->end <= old->end;
	return file_at(model, map->file)->kind == FILE_ANONYMOUS && !(map->perms & PERM_EXEC) &&
	       has_code && segment != old && map->start == segment->end;
}

/* The kernel fills a freed range from its ends, and nobody frees the middle of a map by chance. */
static bool may_be_reuse(const struct model *model, const struct map *map,
			 const struct piece *victim)
{
	const struct map *old = map_at(model, victim->map);
	const bool old_is_file = file_at(model, old->file)->kind != FILE_ANONYMOUS;
	const bool within = victim->start <= map->start && map->end <= victim->end;

	if (old->perms & PERM_EXEC)
		return !(map->perms & PERM_EXEC) && !(old_is_file && within);
	/* Anonymous memory that merged is many allocations, any of which may have gone. */
	if (old_is_file ? !strcmp(file_at(model, old->file)->path, "/etc/ld.so.cache")
			: old->victims)
		return true;
	return !(victim->start < map->start && map->end < victim->end);
}

/* execve announces the loader whole, and then silently frees what lies between its segments. */
static bool fills_gap_in_loader(const struct model *model, const struct map *map,
				const struct map *old)
{
	return old->cause == MAP_ANNOUNCED && !old->offset && map->start > old->start &&
	       files_is_loader(file_at(model, old->file)->path);
}

/* Whether @map is the region that held the @injected code, and not new memory in its place. */
static bool is_same_region(const struct model *model, const struct map *map,
			   const struct map *injected)
{
	enum {
		LAYERS_MAX = 6
	};
	const struct map *under = injected;

	for (int layer = 0; layer < LAYERS_MAX && under->victim; layer++) {
		under = map_at(model, under->victim);
		if (file_at(model, under->file)->kind != FILE_JITTED)
			return model_same_contents(model, map, under) &&
			       (map->perms != under->perms ||
				(map->start <= under->start && under->end <= map->end));
	}
	return file_at(model, map->file)->kind == FILE_ANONYMOUS && map->perms & PERM_EXEC;
}

/*
 * When the program that ran in @group at @event began, as far as these rules let maps outlive that.
 */
static event_id image_since(const struct model *model, group_id group, event_id event)
{
	const uint32_t image = chain_find(&model->images, space_at(model, group)->image, event);
	const event_id since = chain_link_at(&model->images, image)->since;

	return since <= event ? since : 0;
}

enum fixup_kind fixups_classify(const struct model *model, group_id group, const struct map *map,
				const struct piece *victim)
{
	const struct map *old = map_at(model, victim->map);
	const enum file_kind old_kind = file_at(model, old->file)->kind;
	const enum file_kind new_kind = file_at(model, map->file)->kind;

	if (map_is_hole(map))
		return FIXUP_UNMAP;
	if (old->event < image_since(model, group, map->event))
		return FIXUP_LEFTOVER;
	if (old_kind == FILE_REGULAR && is_loading(model, map, old))
		return FIXUP_LOADER;
	if (model_same_contents(model, map, old))
		return map->perms == old->perms ? FIXUP_MERGE : FIXUP_PROTECTION;
	if (new_kind == FILE_JITTED)
		return FIXUP_JIT;
	if (old_kind == FILE_UNKNOWN || new_kind == FILE_UNKNOWN)
		return FIXUP_REUSE;
	if (old_kind == FILE_JITTED && is_same_region(model, map, old))
		return FIXUP_BURIAL;
	if (old_kind == FILE_KERNEL || old_kind == FILE_MODULE ||
	    (old_kind == FILE_ANONYMOUS && !(old->perms & ~PERM_SHARED)))
		return FIXUP_LOADER;
	if (!model->totals.sees_unmaps && may_be_reuse(model, map, victim))
		return FIXUP_REUSE;
	return fills_gap_in_loader(model, map, old) ? FIXUP_REUSE : FIXUP_REPLACEMENT;
}

__attribute__((flatten)) void fixups_settle(struct model *model)
{
	for (uint32_t i = 0; i < model->overlaps.count; i++) {
		const struct overlap *overlap = table_at(&model->overlaps, struct overlap, i);
		struct map *map = map_at(model, overlap->cause);
		event_class *class = class_at(model, map->event);
		const enum fixup_kind kind =
			fixups_classify(model, overlap->group, map, &overlap->victim);

		model->totals.fixups[kind]++;
		if (kind <= map->fixup)
			continue;
		map->fixup = kind;
		map->victim = overlap->victim.map;
		map->kept_before = overlap->victim.start < map->start;
		map->kept_after = overlap->victim.end > map->end;
		*class = MAX(*class, kind << CLASS_FIXUP_SHIFT | (*class & CLASS_KIND_MASK));
	}
	model->overlaps.count = 0;
}
