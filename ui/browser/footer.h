/* The two bottom lines: what there is to say, and the keys that matter here. */
#pragma once

#include "ui/browser/state.h"

void footer_draw_keys(struct browser *browser, struct rect area);

/* On the last line of @area; a long message takes a few more. */
void footer_draw_status(struct browser *browser, struct rect area);
