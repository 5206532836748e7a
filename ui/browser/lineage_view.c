/* The rows of `lineage` as a chain: each step, and below it the task that came of it. */
#include "config.h"

#include "base/i18n.h"
#include "ui/browser/lifetime.h"
#include "ui/browser/state.h"
#include "ui/browser/views.h"
#include "ui/browser/words.h"

enum {
	STEP_LINES = 2,
	STEP_INDENT = 4,
	LINES_PER_LINK = STEP_LINES + 1,
	NAME_WIDTH = 30,
	GROUP_WIDTH = 14,
};

/* On the two lines from @line on; on the lower if one is enough. */
static void draw_step(const struct view *view, int line, const char *rope, const char *match)
{
	g_autofree char *event = listing_cell_text(&view->listing, "event");
	g_autofree char *description = listing_cell_text(&view->listing, "description");
	const int indent = GUTTER_WIDTH + STEP_INDENT + pen_width(event) + 1;
	g_autoptr(GPtrArray) wrapped = pen_wrap(description, view->grid.body.width - indent);

	for (int i = 0; i < STEP_LINES; i++) {
		const int part = i - MAX(0, STEP_LINES - (int)wrapped->len);
		struct pen pen = pen_at(view->grid.body, line + i);

		pen.match = match;
		pen.x += GUTTER_WIDTH;
		pen_text(&pen, theme(ROLE_RULE), rope);
		pen.x += STEP_INDENT - 1;
		pen_text(&pen, theme(ROLE_EVENT), part ? "" : event);
		pen.x = pen.left + indent;
		pen_text(&pen, theme(ROLE_PLAIN), part < 0 ? "" : wrapped->pdata[part]);
	}
}

static void draw_link(struct view *view, size_t position, const struct grid_look *look)
{
	const struct row *row = listing_fetch(&view->listing, position);
	const struct model *model = look->model;
	const struct phase *phase = model_task_phase(model, row->link.task, row->link.event);
	const bool is_exec = phase->cause == PHASE_EXEC || phase->cause == PHASE_INFERRED_EXEC;
	const bool is_synthesized =
		!is_exec && model_task(model, phase->task)->birth == BIRTH_SYNTHESIZED;
	const char *rope = !position ? " " : is_synthesized ? "┊" : "│";
	const int line = (position - view->grid.top) * LINES_PER_LINK;

	struct pen pen = grid_begin_row(&view->grid, line + STEP_LINES,
					position == view->listing.selected, MARK_NONE, look);

	draw_step(view, line, rope, look->match);
	pen_text(&pen, theme_group(phase->group), is_exec ? "◆ " : "● ");

	struct pen name = pen_take(&pen, NAME_WIDTH);
	struct pen group = pen_take(&pen, GROUP_WIDTH);

	pen_fit(&name, theme(ROLE_STRONG), task_text(model, phase).text, NAME_WIDTH - 1);
	pen_format(&group, theme_group(phase->group), _("group %u"), phase->group);
	lifetime_draw(model, &view->browser->timeline.axis, pen_take(&pen, pen_room(&pen) - 1),
		      phase->task, view_cursor(view));
}

static void draw(struct view *view, struct rect area, const struct grid_look *look)
{
	area.height -= area.height > LINES_PER_LINK ? area.height % LINES_PER_LINK : 0;

	const size_t end = grid_place_rows(&view->grid, &view->listing, area, LINES_PER_LINK);

	for (size_t position = view->grid.top; position < end; position++)
		draw_link(view, position, look);
}

/* The task that was asked about is the last link. */
static void opened(struct view *view)
{
	listing_select_index(&view->listing, view->listing.report->row_count - 1);
}

struct view *lineage_view_new(struct browser *browser, const char *line)
{
	static const struct view_type type = {
		.hints = moment_hints,
		.load = view_run_command,
		.opened = opened,
		.draw = draw,
		.across = view_step,
	};
	struct view *view = view_new(browser, &type, sizeof(*view), line);

	view->depends = ON_PLACE;
	return view;
}
