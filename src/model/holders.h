/* Which maps, of any group and at any time, held an address. */
#pragma once

#include "base/progress.h"
#include "model/model.h"

/*
 * Gives, as map_id, the maps and holes whose range has @address, newest first. The first
 * call indexes the model's maps, and later ones those that are new. NULL if cancelled.
 */
GArray *holders_find(struct model *model, uint64_t address, const struct progress *progress,
		     GError **error);
