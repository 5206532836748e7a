/* Telling the harmless overlaps from the real replacements. */
#pragma once

#include "model/store.h"

/* What @map, which is being made or was made in @group, does to @victim. */
enum fixup_kind fixups_classify(const struct model *model, group_id group, const struct map *map,
				const struct piece *victim);

/*
 * Change @cause has just been applied to @group. Its victims' maps may be anywhere in memory, so
 * this only sends for them; fixups_settle() then fills in what the maps and events say of fixups.
 */
static inline void fixups_note(struct model *model, group_id group, map_id cause)
{
	const struct piece_list victims = model->victims;

	if (!victims.count)
		return;

	struct overlap *overlaps =
		table_extend(&model->overlaps, sizeof(struct overlap), victims.count);

	for (uint32_t i = 0; i < victims.count; i++) {
		const struct map *old = map_at(model, victims.pieces[i].map);

		__builtin_prefetch(old);
		__builtin_prefetch((const char *)(old + 1) - 1);
		overlaps[i] = (struct overlap){ victims.pieces[i], cause, group };
	}
	map_at(model, cause)->victims = MIN(victims.count, MAP_VICTIMS_MAX);
}

void fixups_settle(struct model *model);
