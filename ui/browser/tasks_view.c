#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "query/reports/reports.h"
#include "ui/browser/execute.h"
#include "ui/browser/lifetime.h"
#include "ui/browser/outline.h"
#include "ui/browser/views.h"
#include "ui/browser/words.h"

enum {
	NAMES_MAX = 16,
	LEVELS_MIN = 5,
	LABEL_WIDTH_MIN = 13,
	LABEL_WIDTH_FAIR = 17,
	WIDE_INDENT_NEEDS_WIDTH = 26,
	LABEL_WIDTH_MAX = 56,
	ALL_NAMES_NEED_WIDTH = 36,
	BAR_WIDTH_MIN = 5,
};

struct tasks_view {
	struct view view;
	struct outline outline;
};

struct tasks_report {
	struct report report;
	const struct tasks_view *owner;
};

enum {
	COLUMN_PID,
	COLUMN_TID,
	COLUMN_COMM,
	COLUMN_GROUP,
	COLUMN_NAMES,
};

static const struct column columns[] = {
	[COLUMN_PID] = { "pid", N_("PID") },        [COLUMN_TID] = { "tid", N_("TID") },
	[COLUMN_COMM] = { "comm", N_("NAME") },     [COLUMN_GROUP] = { "group", N_("GROUP") },
	[COLUMN_NAMES] = { NULL, N_("ALL NAMES") },
};

/* "sh → make → cc", or the last of them if there are many. */
static const char *join_names(const struct model *model, task_id task, GStringChunk *strings)
{
	g_autoptr(GString) names = g_string_new(NULL);
	const char *later = NULL;
	phase_id at = model_task(model, task)->last_phase;

	for (int count = 0; at && count < NAMES_MAX;
	     count++, at = model_phase(model, at)->previous) {
		const char *name = model_phase(model, at)->comm;

		if (name && g_strcmp0(name, later)) {
			g_string_prepend(names, later ? " → " : "");
			g_string_prepend(names, later = name);
		}
	}
	return g_string_chunk_insert(strings, g_string_prepend(names, at ? "… " : "")->str);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct tasks_view *tasks = ((struct tasks_report *)report)->owner;
	const struct model *model = view_model(&tasks->view);
	const event_id cursor = view_cursor(&tasks->view);
	const task_id id = outline_row(&tasks->outline, index)->task;
	const struct task *task = model_task(model, id);
	const struct phase *phase = model_task_phase(model, id, cursor);

	row->cells[COLUMN_PID] = cell_id(task->pid);
	row->cells[COLUMN_TID] = cell_id(task->tid);
	row->cells[COLUMN_COMM] = cell_text(phase->comm ?: "");
	row->cells[COLUMN_GROUP] = cell_id(phase->group);
	row->cells[COLUMN_NAMES] = cell_text(join_names(model, id, row->strings));
	row->link = (struct link){ .event = task->forked ?: task->born, .task = id };
	row->mark = task_is_alive(task, cursor) ? MARK_NONE : MARK_FAINT;
}

static struct report *load(struct view *view, GError **error G_GNUC_UNUSED)
{
	static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill };
	struct tasks_view *tasks = (struct tasks_view *)view;
	struct tasks_report *report = report_new(&type, sizeof(*report));

	/* Other rules number the tasks differently. */
	if (view->loaded.rules != model_rules(view_model(view)))
		g_byte_array_set_size(tasks->outline.folds, 0);
	outline_rebuild(&tasks->outline, view_model(view));
	report->owner = tasks;
	report->report.row_count = tasks->outline.shown->len;
	return &report->report;
}

static void follow(struct view *view)
{
	struct outline *outline = &((struct tasks_view *)view)->outline;
	const task_id task = session_task(view->session);
	size_t row;

	/* An order is made of row numbers, which revealing would change. */
	if (view->listing.order) {
		if (outline_find(outline, task, &row))
			listing_select_index(&view->listing, row);
	} else if (outline_reveal(outline, view_model(view), task, &row)) {
		view->listing.report->row_count = outline->shown->len;
		listing_select_index(&view->listing, row);
	}
}

static void select_task(struct view *view, task_id task)
{
	session_move(view->session, (struct place){ view_cursor(view), task });
}

static void picked(struct view *view)
{
	select_task(view, view_selected_row(view)->link.task);
}

static bool enter(struct view *view, const struct row *row, GError **error G_GNUC_UNUSED)
{
	jump_to(view->browser, (struct place){ row->link.event, row->link.task });
	return true;
}

static void fold(struct view *view, bool all)
{
	struct outline *outline = &((struct tasks_view *)view)->outline;

	if (all)
		outline_toggle_all(outline, view_model(view));
	else
		select_task(view,
			    outline_toggle(outline, view_model(view),
					   listing_index(&view->listing, view->listing.selected)));
	view->outdated = true;
}

static bool unfold(struct view *view)
{
	const struct outline *outline = &((struct tasks_view *)view)->outline;

	if (outline->shown->len == outline->branches->len)
		return false;
	fold(view, true);
	return view_update(view, NULL);
}

static char *title(const struct view *view)
{
	const task_id count = model_totals(view_model(view))->tasks;

	return view->browser->trail.view == view
		       ? g_strdup_printf(ngettext("Tasks · %s task", "Tasks · %s tasks", count),
					 text_count(count).text)
		       : g_strdup(_("Tasks"));
}

/* What all the rows of one drawing have in common. */
struct layout {
	uint32_t base; /* the depth that is drawn with no indent */
	int levels;    /* of indent that there is room for */
	int indent;
	int label_width;
	int group_width;
};

static const char *birth_sign(const struct task *task)
{
	if (task->pid != task->tid)
		return "·";
	return task->birth == BIRTH_SYNTHESIZED ? "╌" : " ";
}

/* A task that lies deeper than there is room for has its depth in place of the guides. */
static void draw_guides(const struct tasks_view *tasks, struct pen *pen,
			const struct branch *branch, const struct layout *layout)
{
	const int depth = branch->depth - layout->base;
	const int levels = MIN(depth, layout->levels);
	const struct branch *at = branch;

	if (!levels)
		return;

	struct pen guides = pen_take(pen, (levels - 1) * layout->indent);

	pen_text(pen, theme(ROLE_RULE), branch->is_last ? "└" : "├");
	pen_text(pen, theme(ROLE_RULE),
		 birth_sign(model_task(view_model(&tasks->view), branch->task)));
	if (depth > levels) {
		pen_format(&guides, theme(ROLE_FAINT), "%*u", pen_room(&guides), branch->depth);
		return;
	}
	for (int level = levels - 1; level--;) {
		struct pen guide = guides;

		at = outline_parent(&tasks->outline, at);
		guide.x += level * layout->indent;
		pen_text(&guide, theme(ROLE_RULE), at->is_last ? "" : "│");
	}
}

static void draw_label(struct pen pen, const struct row *row, uint32_t hidden, bool all_names)
{
	const attr_t style = theme(row->mark == MARK_FAINT ? ROLE_FAINT : ROLE_PLAIN);
	g_autofree char *name =
		text_escape(row->cells[all_names ? COLUMN_NAMES : COLUMN_COMM].text);
	g_autofree char *more = hidden ? g_strdup_printf(" +%s", text_count(hidden).text) : NULL;

	pen_format(&pen, style, "%d ", (int)row->cells[COLUMN_TID].value);
	pen_fit(&pen, style, name, pen_room(&pen) - pen_width(more ?: ""));
	pen_text(&pen, theme(ROLE_ACCENT), more ?: "");
}

static void draw_task(struct tasks_view *tasks, size_t position, const struct layout *layout,
		      const struct grid_look *look)
{
	struct view *view = &tasks->view;
	const struct row *row = listing_fetch(&view->listing, position);
	const struct branch *branch =
		outline_row(&tasks->outline, listing_index(&view->listing, position));
	const group_id group = row->cells[COLUMN_GROUP].value;
	struct pen pen = grid_begin_row(&view->grid, position - view->grid.top,
					position == view->listing.selected, MARK_NONE, look);

	/* No task has a mark, so its column of the gutter is free. */
	pen.left = --pen.x;

	struct pen label = pen_take(&pen, layout->label_width);

	if (!view->listing.order)
		draw_guides(tasks, &label, branch, layout);
	if (position == view->listing.selected && !look->focused)
		label.forced = theme(ROLE_STRONG);
	draw_label(label, row, branch->hidden, layout->label_width >= ALL_NAMES_NEED_WIDTH);
	pen_format(&pen, theme_group(group), " %*sg%u ",
		   layout->group_width - g_snprintf(NULL, 0, "g%u", group), "", group);
	pen.right--;
	if (pen_room(&pen) >= BAR_WIDTH_MIN)
		lifetime_draw(look->model, &view->browser->timeline.axis,
			      pen_take(&pen, pen_room(&pen)), branch->task, view_cursor(view));
}

static void draw(struct view *view, struct rect area, const struct grid_look *look)
{
	struct tasks_view *tasks = (struct tasks_view *)view;
	const size_t end = grid_place_rows(&view->grid, &view->listing, area, 1);
	struct layout layout = {
		.base = UINT32_MAX,
		.group_width = g_snprintf(NULL, 0, "g%u", model_totals(look->model)->groups),
	};
	const int room = area.width - GUTTER_WIDTH - layout.group_width - 2;

	layout.label_width =
		MIN(CLAMP(room * 3 / 5, LABEL_WIDTH_FAIR, LABEL_WIDTH_MAX), room - BAR_WIDTH_MIN);
	if (layout.label_width < LABEL_WIDTH_MIN)
		layout.label_width = room + 1;
	layout.indent = layout.label_width < WIDE_INDENT_NEEDS_WIDTH ? 1 : 2;
	layout.levels = MAX(LEVELS_MIN, layout.label_width / 2 / layout.indent);
	for (size_t position = view->grid.top; position < end; position++) {
		const uint32_t depth =
			outline_row(&tasks->outline, listing_index(&view->listing, position))
				->depth;

		layout.base = MIN(layout.base, depth ? depth - 1 : 0);
	}
	for (size_t position = view->grid.top; position < end; position++)
		draw_task(tasks, position, &layout, look);
}

static void release(struct view *view)
{
	outline_clear(&((struct tasks_view *)view)->outline);
}

struct view *tasks_view_new(struct browser *browser)
{
	static const struct hint hints[] = {
		{ "open", .label = N_("its birth") },  { "fold", .label = N_("fold") },
		{ "search", .label = N_("search") },   { "narrow", .label = N_("only") },
		{ "zoom in", N_("zoom"), "zoom out" }, { "chart", .label = N_("chart") },
		{ "lineage", .label = N_("lineage") }, { 0 },
	};
	static const struct view_type type = {
		.hints = hints,
		.load = load,
		.follow = follow,
		.title = title,
		.draw = draw,
		.picked = picked,
		.enter = enter,
		.across = view_step,
		.fold = fold,
		.unfold = unfold,
		.clear = release,
	};
	struct tasks_view *tasks = view_new(browser, &type, sizeof(*tasks), "tasks");

	outline_init(&tasks->outline);
	return &tasks->view;
}
