/* How many samples have their data address in each map. */
#pragma once

#include "base/progress.h"
#include "model/model.h"

/* Starts as all zeros, and serves one model. */
struct touches {
	GArray *by_map; /* of uint32_t; NULL if no perf event samples data addresses */
	event_id counted;
};

/* Counts the events that are new since the last call. False if cancelled. */
bool touches_update(struct touches *touches, struct model *model, const struct progress *progress,
		    GError **error);
void touches_clear(struct touches *touches);

uint32_t touches_of_map(const struct touches *touches, map_id map);
