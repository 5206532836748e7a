#include "config.h"

#include "query/describe.h"
#include "ui/browser/axis.h"

enum {
	SPAN_MIN = 8,
};

static uint64_t start_time(const struct recording *recording)
{
	const event_id first = recording_first_timed(recording);

	return first ? recording_clock(recording, first) : 0;
}

/* The initial snapshot has no time of its own, and counts as the first moment. */
static uint64_t position(const struct axis *axis, event_id event)
{
	return axis->origin ? MAX(recording_clock(axis->recording, event), axis->origin) : event;
}

void axis_update(struct axis *axis, const struct recording *recording, event_id first,
		 event_id last, event_id cursor)
{
	axis->recording = recording;
	axis->first = MAX(first, 1);
	axis->last = last;
	axis->origin = 0;
	if (last < axis->first) {
		axis->span = 1;
		return;
	}
	if (recording_clock(recording, last) > start_time(recording))
		axis->origin = start_time(recording);

	const uint64_t start = position(axis, axis->first);
	const uint64_t whole = MIN(position(axis, last) - start, UINT64_MAX - 1) + 1;
	const uint64_t here = position(axis, CLAMP(cursor, axis->first, last));

	while (axis->zoom && whole >> axis->zoom < SPAN_MIN)
		axis->zoom--;

	const uint64_t span = whole >> axis->zoom;

	if ((axis->zoom && span < axis->span) || here < axis->from || here - axis->from >= span)
		axis->from = here - MIN(here, span / 2);
	axis->span = span;
	axis->from = CLAMP(axis->from, start, start + (whole - span));
}

void axis_zoom(struct axis *axis, int steps)
{
	const int zoom = (int)axis->zoom + steps;

	axis->zoom = steps ? CLAMP(zoom, 0, 63) : 0;
}

int axis_column(const struct axis *axis, int width, event_id event)
{
	const uint64_t at = position(axis, event);

	if (at < axis->from)
		return -1;
	if (at - axis->from >= axis->span)
		return width;
	return MIN(width - 1, (int)((double)(at - axis->from) / axis->span * width));
}

event_id axis_event(const struct axis *axis, int width, int column)
{
	event_id low = axis->first;
	event_id high = axis->last + 1;

	while (low < high) {
		const event_id middle = low + (high - low) / 2;

		if (axis_column(axis, width, middle) <= column)
			low = middle + 1;
		else
			high = middle;
	}
	return low - 1;
}

event_id axis_step(const struct axis *axis, int width, event_id event, int direction)
{
	const int column = axis_column(axis, width, event);
	const event_id found = direction > 0 ? axis_event(axis, width, column) + 1
					     : axis_event(axis, width, column - 1);

	return CLAMP(found, axis->first, axis->last);
}

static char *label_duration(uint64_t nanoseconds)
{
	GString *label = g_string_new("+");

	describe_duration(label, nanoseconds);
	return g_string_free(label, FALSE);
}

char *axis_label(const struct axis *axis, bool end)
{
	const uint64_t at = axis->from + (end ? axis->span - 1 : 0);

	if (!axis->origin)
		return g_strdup_printf("#%" G_GUINT64_FORMAT, at);
	return label_duration(at - axis->origin);
}

char *elapsed_label(const struct recording *recording, event_id event)
{
	const uint64_t start = start_time(recording);
	const uint64_t now = event ? recording_clock(recording, event) : 0;

	return start && now >= start ? label_duration(now - start) : NULL;
}
