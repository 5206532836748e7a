/* Telling the harmless overlaps from the real replacements. */
#pragma once

#include "model/store.h"

/* What @map, which is being made or was made in @group, does to @victim. */
enum fixup_kind fixups_classify(const struct model *model, group_id group, const struct map *map,
				const struct piece *victim);
