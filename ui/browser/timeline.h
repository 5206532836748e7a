/* The whole recording on two lines: how dense the events are, and below that what is where. */
#pragma once

#include "ui/browser/axis.h"
#include "ui/browser/pen.h"

enum {
	TIMELINE_HEIGHT = 2,
};

struct timeline {
	struct axis axis;
	struct rect area; /* as last drawn */
	/* Finding the columns' events takes milliseconds, so their heights are kept. */
	struct axis measured;
	GArray *heights; /* of uint64_t */
};

struct browser;

void timeline_clear(struct timeline *timeline);

/* Fits the browser's axis to the events and the cursor. */
void timeline_update(struct browser *browser);

void timeline_draw(struct browser *browser, struct rect area);

/* Labels both ends of @axis on the pen's line, around what is there already. */
void timeline_draw_ends(const struct axis *axis, struct pen pen);
