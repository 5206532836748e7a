#include "config.h"

#include "ui/browser/overview.h"
#include "ui/browser/this_event.h"
#include "ui/browser/views.h"

enum {
	/* On a smaller screen there is only the pane with the focus. */
	SHARED_WIDTH_MIN = 50,
	SHARED_HEIGHT_MIN = 8,
	DETAIL_NEEDS_HEIGHT = 14,
	DETAIL_HEIGHT = 4,
	HEADINGS_NEED_HEIGHT = 10,
	TASKS_WIDTH_GOOD = 36,
	TASKS_WIDTH_MAX = 80,
};

void overview_init(struct overview *overview, struct browser *browser)
{
	*overview = (struct overview){
		.panes = {
			[PANE_TASKS] = tasks_view_new(browser),
			[PANE_MAPS] = maps_pane_new(browser),
			[PANE_EVENTS] = events_pane_new(browser),
		},
		.focus = PANE_EVENTS,
	};
}

void overview_clear(struct overview *overview)
{
	for (int pane = 0; pane < PANE_COUNT; pane++)
		view_free(overview->panes[pane]);
}

static void draw_pane(struct overview *overview, enum pane pane, struct rect area)
{
	view_draw(overview->panes[pane], area, pane == overview->focus);
}

static void draw_divider(struct rect area)
{
	for (int line = 0; line < area.height; line++) {
		struct pen pen = pen_at(area, line);

		pen_text(&pen, theme(ROLE_RULE), line ? "│" : "┬");
	}
}

void overview_draw(struct overview *overview, struct rect area)
{
	struct view *events = overview->panes[PANE_EVENTS];

	for (int pane = 0; pane < PANE_COUNT; pane++)
		overview->panes[pane]->area = (struct rect){ 0 };
	if (overview->maximized || area.width < SHARED_WIDTH_MIN ||
	    area.height < SHARED_HEIGHT_MIN) {
		events->grid.no_headings = area.height < HEADINGS_NEED_HEIGHT;
		draw_pane(overview, overview->focus, area);
		return;
	}

	const struct rect detail =
		rect_cut(&area, area.height < DETAIL_NEEDS_HEIGHT ? 0 : -DETAIL_HEIGHT);
	const struct rect top = rect_cut(&area, area.height * 3 / 5);
	const int split = CLAMP(top.width * 31 / 100, MIN(TASKS_WIDTH_GOOD, top.width * 3 / 8),
				TASKS_WIDTH_MAX);

	draw_pane(overview, PANE_TASKS, (struct rect){ top.x, top.y, split, top.height });
	draw_divider((struct rect){ top.x + split, top.y, 1, top.height });
	draw_pane(overview, PANE_MAPS,
		  (struct rect){ top.x + split + 1, top.y, top.width - split - 1, top.height });
	events->grid.no_headings = area.height < HEADINGS_NEED_HEIGHT;
	draw_pane(overview, PANE_EVENTS, area);
	if (detail.height)
		this_event_draw(events, detail);
}
