#include "config.h"

#include "base/i18n.h"
#include "query/filter.h"
#include "ui/browser/execute.h"
#include "ui/browser/views.h"

static char *title(const struct view *view)
{
	const struct filter *narrowing = session_filter(view->session);

	if (!narrowing)
		return g_strdup(_("Events"));
	return g_strdup_printf(_("Events · only %s (Esc shows all)"), filter_text(narrowing));
}

static void picked(struct view *view)
{
	struct place place = session_place(view->session);

	place.cursor = view_selected_row(view)->link.event;
	session_move(view->session, place);
}

bool event_address(const struct model *model, event_id event, uint64_t *address)
{
	const enum event_kind kind = event ? model_event_kind(model, event) : EVENT_OTHER;
	struct record sample;

	if (kind == EVENT_SAMPLE) {
		recording_read(model_recording(model), event, &sample);
		*address = sample.sample.ip;
		return true;
	}

	const map_id map = event ? model_event_map(model, event) : 0;

	*address = model_map(model, map)->start;
	return map;
}

/* The cursor is there already, so this asks about what the event names. */
static bool enter(struct view *view, const struct row *row, GError **error)
{
	const struct model *model = view_model(view);
	const event_id event = row->link.event;
	uint64_t address;

	session_move(view->session, (struct place){ .cursor = event });
	if (event_address(model, event, &address))
		return ask_who(view->browser, address, error);
	return execute(view->browser,
		       model_event_kind(model, event) == EVENT_LOST ? "findings" : "lineage",
		       error);
}

struct view *events_pane_new(struct browser *browser)
{
	static const struct column_choice choices[] = {
		{ "time", 1 }, { "comm", 2 }, { "tid", 3 }, { 0 }
	};
	static const struct view_type type = {
		.load = view_run_command,
		.follow = view_select_cursor,
		.title = title,
		.picked = picked,
		.enter = enter,
		.across = view_step,
	};
	struct view *view = view_new(browser, &type, sizeof(*view), "events");

	view->depends = ON_FILTER;
	view->grid.choices = choices;
	view->grid.centred = true;
	return view;
}
