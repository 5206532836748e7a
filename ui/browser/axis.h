/*
 * A stretch of the recording laid across the columns of a picture. It is measured in time or, for a
 * recording that has none, in events.
 */
#pragma once

#include "perfdata/recording.h"

struct axis {
	const struct recording *recording;
	event_id first; /* the events that it may show */
	event_id last;
	uint64_t origin; /* the recording's first time; 0 if the axis counts events */
	uint64_t from;   /* the part that it does show */
	uint64_t span;
	unsigned zoom; /* each step halves the span */
};

/* Spans the events from @first to @last at the axis's zoom, and scrolls to hold @cursor. */
void axis_update(struct axis *axis, const struct recording *recording, event_id first,
		 event_id last, event_id cursor);

/* Zooms in or out by @steps, or right out if 0, at the next update. */
void axis_zoom(struct axis *axis, int steps);

/* -1 or @width for an event that lies off that end. */
int axis_column(const struct axis *axis, int width, event_id event);

/* The last event that is in @column or before it; first - 1 if there is none. */
event_id axis_event(const struct axis *axis, int width, int column);

/* The nearest event in another column than @event's; or the last one that way. */
event_id axis_step(const struct axis *axis, int width, event_id event, int direction);

/* Where the shown part starts or ends, from the start of the recording: "+64.1 ms". Free it. */
char *axis_label(const struct axis *axis, bool end);

/* The time from the start of the recording to @event, likewise; NULL if it has none. */
char *elapsed_label(const struct recording *recording, event_id event);
