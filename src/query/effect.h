/* One event in words: what its record says, and what that did to the model. Neither is escaped. */
#pragma once

#include "symbols/symbols.h"

void effect_append_detail(GString *out, struct model *model, struct symbols *symbols,
			  event_id event, const struct record *record);

/* Appends nothing if it changed nothing. */
void effect_append(GString *out, struct model *model, event_id event, const struct record *record);
