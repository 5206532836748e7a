/* The main screen: tasks beside maps, the events below, and a picture of the cursor's event. */
#pragma once

#include "ui/browser/view.h"

enum pane {
	PANE_TASKS,
	PANE_MAPS,
	PANE_EVENTS,
	PANE_COUNT,
};

struct overview {
	struct view *panes[PANE_COUNT];
	enum pane focus;
	bool maximized; /* the pane with the focus fills the screen */
};

void overview_init(struct overview *overview, struct browser *browser);
void overview_clear(struct overview *overview);
void overview_draw(struct overview *overview, struct rect area);
