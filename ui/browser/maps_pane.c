/* The report of `maps`, and among its rows the pieces that the cursor's event took away. */
#include "config.h"

#include "base/i18n.h"
#include "base/order.h"
#include "query/describe.h"
#include "query/reports/reports.h"
#include "ui/browser/views.h"
#include "ui/browser/words.h"

struct ghost {
	struct piece piece;
	size_t row;
};

struct haunted_report {
	struct report report;
	struct report_type type;
	struct report *maps;
	const struct model *model;
	group_id group;
	GArray *ghosts; /* of struct ghost, by row */
	const char *fate;
};

struct maps_pane {
	struct view view;
	uint64_t anchor; /* the selection stays near this address as the maps change */
	bool insists;    /* even if the cursor's event points elsewhere */
	group_id group;
};

static uint64_t row_start(const struct row *row)
{
	return row->link.piece.start;
}

static size_t rows_below(struct report *report, uint64_t address)
{
	return address ? report_bisect(report, row_start, address - 1) : 0;
}

static void set_cell(const struct report *report, struct row *row, const char *key,
		     struct cell cell)
{
	const int column = report_column(report, key);

	if (column >= 0)
		row->cells[column] = cell;
}

static void fill_ghost(const struct haunted_report *haunted, const struct piece *piece,
		       struct row *row)
{
	const struct report *report = &haunted->report;
	const struct model *model = haunted->model;
	const struct map *map = model_map(model, piece->map);

	set_cell(report, row, "start", cell_address(piece->start));
	set_cell(report, row, "end", cell_address(piece->end));
	set_cell(report, row, "perms", cell_text(describe_perms(map->perms)));
	set_cell(report, row, "offset", cell_offset(row, model, piece));
	set_cell(report, row, "origin", cell_text(haunted->fate));
	set_cell(report, row, "path", cell_text(describe_map_name(model, piece->map)));
	row->link = (struct link){ map->event, model_map_origin(model, piece->map), *piece, 0 };
	row->mark = MARK_REMOVED;
}

/* The report's words for an inherited map are too long for a pane. */
static void fill_map(const struct haunted_report *haunted, size_t index, struct row *row)
{
	const struct model *model = haunted->model;

	report_fetch(haunted->maps, index, row);

	const map_id map = row->link.piece.map;
	const task_id origin = model_map_origin(model, map);

	if (origin && model_map_group(model, map) != haunted->group)
		set_cell(
			&haunted->report, row, "origin",
			/* TRANSLATORS: an event, and the process that the map is inherited from. */
			cell_printf(row, _("#%u from %d"), model_map(model, map)->event,
				    model_task(model, origin)->pid));
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct haunted_report *haunted = (struct haunted_report *)report;
	const struct ghost *ghosts = (const struct ghost *)haunted->ghosts->data;
	size_t before = 0;

	for (size_t limit = haunted->ghosts->len; before < limit;) {
		const size_t middle = before + (limit - before) / 2;

		if (ghosts[middle].row < index)
			before = middle + 1;
		else
			limit = middle;
	}
	if (before < haunted->ghosts->len && ghosts[before].row == index)
		fill_ghost(haunted, &ghosts[before].piece, row);
	else
		fill_map(haunted, index - before, row);
}

static void release_report(struct report *report)
{
	struct haunted_report *haunted = (struct haunted_report *)report;

	report_free(haunted->maps);
	g_array_unref(haunted->ghosts);
}

static int compare_ghosts(const void *first, const void *second)
{
	const uint64_t a = ((const struct ghost *)first)->piece.start;
	const uint64_t b = ((const struct ghost *)second)->piece.start;

	return ORDER(a, b);
}

static void add_covered(struct haunted_report *haunted, struct model *model, map_id change)
{
	const struct map *map = model_map(model, change);
	const size_t row = rows_below(haunted->maps, map->start);
	const bool follows_others = haunted->ghosts->len;
	g_autoptr(GArray) fixups = g_array_new(FALSE, FALSE, sizeof(struct fixup));

	haunted->fate = map_is_hole(map) ? _("unmapped") : _("covered");
	model_fixups(model, change, fixups);
	for (guint i = 0; i < fixups->len; i++) {
		struct ghost ghost = { g_array_index(fixups, struct fixup, i).victim, row };

		ghost.piece.start = MAX(ghost.piece.start, map->start);
		ghost.piece.end = MIN(ghost.piece.end, map->end);
		g_array_append_val(haunted->ghosts, ghost);
	}
	if (follows_others)
		g_array_sort(haunted->ghosts, compare_ghosts);
}

static void add_dropped(struct haunted_report *haunted, struct model *model,
			const struct group *group)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	haunted->fate = _("dropped");
	model_pieces(model, group->source, group->born, pieces);
	for (guint i = 0; i < pieces->len; i++) {
		const struct ghost ghost = { g_array_index(pieces, struct piece, i), 0 };

		g_array_append_val(haunted->ghosts, ghost);
	}
}

/* The first change that the cursor's event made to the selected task's group, or 0. */
static map_id first_change(const struct view *view)
{
	const struct model *model = view_model(view);
	const event_id cursor = view_cursor(view);
	const map_id map = cursor ? model_event_map(model, cursor) : 0;

	return map && model_map(model, map)->event == cursor &&
			       model_map_group(model, map) == session_group(view->session)
		       ? map
		       : 0;
}

static void find_ghosts(struct haunted_report *haunted, const struct view *view)
{
	struct model *model = session_model(view->session);
	const struct group *group = model_group(model, session_group(view->session));
	const event_id cursor = view_cursor(view);

	if (group->origin == GROUP_EXEC && group->born == cursor && group->source)
		add_dropped(haunted, model, group);
	for (map_id map = first_change(view); map && model_map(model, map)->event == cursor;
	     map = model_map(model, map)->next)
		add_covered(haunted, model, map);
	for (guint i = 0; i < haunted->ghosts->len; i++)
		g_array_index(haunted->ghosts, struct ghost, i).row += i;
}

static struct report *load(struct view *view, GError **error)
{
	struct report *maps = view_run_command(view, error);

	if (!maps)
		return NULL;

	struct haunted_report *haunted = report_new(maps->type, sizeof(*haunted));

	haunted->maps = maps;
	haunted->group = session_group(view->session);
	haunted->model = view_model(view);
	haunted->ghosts = g_array_new(FALSE, FALSE, sizeof(struct ghost));
	haunted->type = *maps->type;
	haunted->type.fill = fill;
	haunted->type.clear = release_report;
	haunted->report.type = &haunted->type;
	find_ghosts(haunted, view);
	haunted->report.row_count = maps->row_count + haunted->ghosts->len;
	haunted->report.title = g_strdup(maps->title);
	if (maps->row_count || !haunted->ghosts->len)
		haunted->report.note = g_strdup(maps->note);
	return &haunted->report;
}

static void follow(struct view *view)
{
	struct maps_pane *pane = (struct maps_pane *)view;
	const struct model *model = view_model(view);
	const event_id cursor = view_cursor(view);
	const group_id group = session_group(view->session);
	struct record record = { 0 };

	if (group != pane->group)
		grid_forget_widths(&view->grid);
	pane->group = group;
	if (cursor && model_event_phase(model, cursor)->group == group)
		recording_read(model_recording(model), cursor, &record);
	if (pane->insists)
		pane->insists = false;
	else if (first_change(view))
		pane->anchor = model_map(model, first_change(view))->start;
	else if (record.type == PERF_RECORD_SAMPLE && record.mode == MODE_USER)
		pane->anchor = record.sample.ip;
	listing_select_index(&view->listing,
			     MAX(report_bisect(view->listing.report, row_start, pane->anchor), 1) -
				     1);
}

static void picked(struct view *view)
{
	((struct maps_pane *)view)->anchor = row_start(view_selected_row(view));
}

void maps_pane_show(struct view *view, uint64_t address)
{
	struct maps_pane *pane = (struct maps_pane *)view;

	pane->anchor = address;
	pane->insists = true;
	view->outdated = true;
}

uint64_t maps_pane_address(const struct view *view)
{
	return ((const struct maps_pane *)view)->anchor;
}

static char *title(const struct view *view)
{
	const struct model *model = view_model(view);
	const task_id id = session_task(view->session);
	const struct phase *phase = model_task_phase(model, id, view_cursor(view));
	const struct group *group = model_group(model, phase->group);
	GString *text = g_string_new(_("Maps"));

	if (!id)
		return g_string_free(text, FALSE);
	g_string_append_printf(text, " · %s", task_text(model, phase).text);
	/* TRANSLATORS: the task stays selected, whichever task the cursor's event is of. */
	g_string_append(text, session_place(view->session).task ? _(" (held) · ") : " · ");
	g_string_append_printf(text, _("group %u"), phase->group);
	if (group->origin == GROUP_CLONED || group->origin == GROUP_EXEC)
		g_string_append(text, " · ");
	if (group->origin == GROUP_EXEC)
		g_string_append_printf(text, _("exec at #%u"), group->born);
	else if (group->origin == GROUP_CLONED)
		g_string_append_printf(
			text, _("cloned from %d at #%u"),
			model_task(model, model_task(model, group->task)->parent)->pid,
			group->born);

	return g_string_free(text, FALSE);
}

struct view *maps_pane_new(struct browser *browser)
{
	static const struct column_choice choices[] = {
		{ "offset", 2 }, { "end", 3 }, { "perms", 4 }, { 0 }
	};
	static const struct view_type type = {
		.load = load,
		.follow = follow,
		.title = title,
		.picked = picked,
		.across = view_step,
	};
	struct view *view = view_new(browser, &type, sizeof(struct maps_pane), "maps");

	view->depends = ON_PLACE;
	view->grid.choices = choices;
	return view;
}
