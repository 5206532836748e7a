/* The pane that draws what the cursor's event did. */
#pragma once

#include "ui/browser/view.h"

/* @events is the pane that lists them, and lends its words. */
void this_event_draw(struct view *events, struct rect area);
