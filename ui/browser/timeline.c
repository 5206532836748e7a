#include "config.h"

#include "base/i18n.h"
#include "ui/browser/state.h"

void timeline_update(struct browser *browser)
{
	const struct session *session = browser->session;

	axis_update(&browser->timeline.axis, session_recording(session), 1,
		    model_totals(session_model(session))->events, session_place(session).cursor);
}

/* Rounded up. Heights go by the root, so that a burst does not flatten all the rest. */
static uint64_t square_root(uint64_t value)
{
	uint64_t root = 0;

	for (uint64_t bit = UINT64_C(1) << 20; bit; bit >>= 1)
		if ((root + bit) * (root + bit) < value)
			root += bit;
	return value ? root + 1 : 0;
}

static void measure(struct timeline *timeline)
{
	const struct axis *axis = &timeline->axis;
	const int width = timeline->area.width;
	/* The initial snapshot takes no time, and would dwarf all that does. */
	const event_id snapshot = axis->origin ? recording_first_timed(axis->recording) - 1 : 0;
	event_id before = MAX(axis_event(axis, width, -1), snapshot);

	timeline_clear(timeline);
	timeline->measured = *axis;
	timeline->heights = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	for (int column = 0; column < width; column++) {
		const event_id last = axis_event(axis, width, column);
		const uint64_t height = square_root((uint64_t)(MAX(last, before) - before) * 64);

		g_array_append_val(timeline->heights, height);
		before = MAX(last, before);
	}
}

static bool is_measured(const struct timeline *timeline)
{
	const struct axis *then = &timeline->measured;
	const struct axis *now = &timeline->axis;

	return timeline->heights && (int)timeline->heights->len == timeline->area.width &&
	       then->from == now->from && then->span == now->span && then->last == now->last;
}

void timeline_clear(struct timeline *timeline)
{
	g_clear_pointer(&timeline->heights, g_array_unref);
}

static void draw_density(struct timeline *timeline, struct pen pen, int cursor)
{
	uint64_t highest = 0;

	if (!is_measured(timeline))
		measure(timeline);

	const uint64_t *heights = (const uint64_t *)timeline->heights->data;

	for (int column = 0; column < timeline->area.width; column++)
		highest = MAX(highest, heights[column]);
	/* A full block would run into the header. */
	highest += highest / 5;
	for (int column = 0; column < timeline->area.width; column++)
		pen_text(&pen, theme(column <= cursor ? ROLE_GRAPH : ROLE_RULE),
			 pen_level(heights[column], highest));
}

static void draw_sign(struct pen pen, int column, enum role role, const char *sign)
{
	pen.x += column;
	pen_text(&pen, theme(role), sign);
}

static void draw_losses(const struct browser *browser, struct pen pen)
{
	const GArray *losses = model_losses(session_model(browser->session));
	const struct axis *axis = &browser->timeline.axis;
	const int width = pen_room(&pen);
	event_id drawn_to = 0;

	for (guint i = 0; i < losses->len; i++) {
		const event_id event = g_array_index(losses, event_id, i);

		if (event > drawn_to) {
			const int column = axis_column(axis, width, event);

			draw_sign(pen, column, ROLE_WARNING, "×");
			/*
			 * Where they are few, finding the column's end would cost more than it
			 * saves.
			 */
			if (losses->len > (guint)width * 16)
				drawn_to = axis_event(axis, width, column);
		}
	}
}

static void draw_signs(const struct browser *browser, struct pen pen)
{

	const struct axis *axis = &browser->timeline.axis;
	const int width = pen_room(&pen);

	/* The worst are drawn last, and so on top. */
	for (unsigned i = alerts_count(&browser->alerts); i--;) {
		const struct finding *alert = findings_get(browser->alerts.findings, i);

		if (alert->event)
			draw_sign(pen, axis_column(axis, width, alert->event),
				  alert->is_warning ? ROLE_WARNING : ROLE_FAINT,
				  alert->is_warning ? "!" : "·");
	}
	draw_losses(browser, pen);
	for (int i = 0; i < BOOKMARKS; i++) {
		const event_id event = browser->bookmarks[i].place.cursor;

		if (event)
			draw_sign(pen, axis_column(axis, width, event), ROLE_STRONG,
				  (const char[]){ 'a' + i, '\0' });
	}
}

/* In the first free place from one end of the line, if there is one near it. */
static void draw_label(struct pen pen, const char *label, int direction)
{
	const int width = pen_width(label);

	for (int inset = 0; inset + width < pen_room(&pen) / 2; inset++) {
		const int column = direction > 0 ? inset : pen_room(&pen) - width - inset;
		struct pen place = pen;

		place.x += column - 1;
		if (pen_is_blank(pen_take(&place, width + 2))) {
			draw_sign(pen, column, ROLE_FAINT, label);
			return;
		}
	}
}

void timeline_draw_ends(const struct axis *axis, struct pen pen)
{
	g_autofree char *start = axis_label(axis, false);
	g_autofree char *end = axis_label(axis, true);
	/* TRANSLATORS: the time at the end of a timeline, and its magnification. */
	g_autofree char *zoomed = g_strdup_printf(_("%s, zoom %llu"), end, 1ULL << axis->zoom);

	if (axis->zoom || axis->first > 1)
		draw_label(pen, start, 1);
	draw_label(pen, axis->zoom ? zoomed : end, -1);
}

void timeline_draw(struct browser *browser, struct rect area)
{
	const struct axis *axis = &browser->timeline.axis;
	const event_id event = session_place(browser->session).cursor;

	area.x++;
	area.width = MAX(area.width - 2, 1);
	browser->timeline.area = area;
	if (!event || !area.height)
		return;

	const int cursor = axis_column(axis, area.width, event);
	const struct pen signs = pen_at(area, 1);

	draw_density(&browser->timeline, pen_at(area, 0), cursor);
	draw_signs(browser, signs);
	draw_sign(signs, cursor, ROLE_ACCENT, "▲");
	timeline_draw_ends(axis, signs);
}
