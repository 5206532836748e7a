/* Any report as a view of its own. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "query/filter.h"
#include "ui/browser/execute.h"
#include "ui/browser/views.h"

bool view_step(struct view *view, int direction, GError **error)
{
	return execute(view->browser, direction > 0 ? "next" : "prev", error);
}

static bool step_by_sample(struct view *view, int direction, GError **error)
{
	return execute(view->browser, direction > 0 ? "next sample" : "prev sample", error);
}

static uint64_t row_event(const struct row *row)
{
	return row->link.event;
}

void view_select_cursor(struct view *view)
{
	const size_t passed = report_bisect(view->listing.report, row_event, view_cursor(view));

	listing_select_index(&view->listing, MAX(passed, 1) - 1);
}

static bool enter_frame(struct view *view, const struct row *row, GError **error)
{
	return ask_who(view->browser, row->link.address, error);
}

/* The row of samples with no owner names nothing, so it leads to the first of them. */
static bool enter_top(struct view *view, const struct row *row, GError **error)
{
	const struct model *model = view_model(view);
	const event_id count = model_totals(model)->events;
	struct link link = row->link;

	for (event_id event = 1; event <= count && !link.event && !link.task; event++) {
		if (!progress_step(session_progress(view->session), N_("Searching"), event, count,
				   error))
			return false;
		if (model_event_kind(model, event) == EVENT_SAMPLE &&
		    !model_event_map(model, event) &&
		    filter_passes(session_filter(view->session), model, event))
			link.event = event;
	}
	return follow_link(view->browser, link, error);
}

static attr_t restyle_sheet(const struct row *row G_GNUC_UNUSED, unsigned column, attr_t style)
{
	return column ? style : theme(ROLE_HEADING);
}

const struct hint moment_hints[] = {
	{ "across left", N_("step"), "across right" },
	{ "open", .label = N_("go") },
	{ "back", .label = N_("back") },
	{ "who", .label = N_("address") },
	{ "history", .label = N_("history") },
	{ "search", .label = N_("search") },
	{ "save", .label = N_("save") },
	{ "", .label = N_("command") },
	{ 0 },
};

static const struct view_type plain_type = { .load = view_run_command };
static const struct view_type top_type = { .load = view_run_command, .enter = enter_top };
static const struct view_type in_order_type = { .load = view_run_command,
						.opened = view_select_cursor };
static const struct view_type moment_type = { moment_hints, view_run_command, .across = view_step };
static const struct view_type stack_type = { moment_hints, view_run_command, .enter = enter_frame,
					     .across = step_by_sample };

/* A report that is not here is plain, and depends on nothing. */
static const struct {
	const char *name;
	const struct view_type *type;
	unsigned depends;
	bool is_sheet;
} kinds[] = {
	{ "summary", &plain_type, 0, true },
	{ "who", &moment_type, ON_PLACE, true },
	{ "maps", &moment_type, ON_PLACE, false },
	{ "stack", &stack_type, ON_PLACE, false },
	{ "events", &in_order_type, ON_FILTER, false },
	{ "samples", &in_order_type, ON_FILTER, false },
	{ "splits", &in_order_type, ON_FILTER, false },
	{ "top", &top_type, ON_FILTER, false },
};

/* Scrolling sideways brings them back. */
static const struct column_choice expendable[] = {
	{ "time", 1 }, { "period", 1 },     { "build_id", 1 }, { "inode", 1 },
	{ "end", 2 },  { "event_name", 3 }, { "comm", 4 },     { 0 },
};

struct view *report_view_new(struct browser *browser, const struct command *command,
			     const char *line)
{
	if (!strcmp(line, "tasks"))
		return tasks_view_new(browser);
	if (!strcmp(command->name, "lineage"))
		return lineage_view_new(browser, line);
	if (!strcmp(command->name, "diff") || !strcmp(command->name, "compare"))
		return sides_view_new(browser, line);

	struct view *view = view_new(browser, &plain_type, sizeof(*view), line);

	view->grid.choices = expendable;
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!strcmp(kinds[i].name, command->name)) {
			view->type = kinds[i].type;
			view->depends = kinds[i].depends;
			view->grid.restyle = kinds[i].is_sheet ? restyle_sheet : NULL;
		}
	}
	return view;
}
