#include "config.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/i18n.h"
#include "base/text.h"
#include "query/describe.h"
#include "query/reports/reports.h"
#include "ui/browser/chart.h"
#include "ui/browser/execute.h"
#include "ui/browser/timeline.h"
#include "ui/browser/views.h"
#include "ui/browser/words.h"

enum {
	BANDS_MAX = 1000,
	NAME_WIDTH_MIN = 7,
	SIZE_HEIGHT = 2,
	LINES_AROUND = SIZE_HEIGHT + 10, /* the header, timeline, title, scale, notes and keys */
	ADDRESS_WIDTH = 12,
	MARGIN_WIDTH = GUTTER_WIDTH + ADDRESS_WIDTH + 1,
};

struct chart_view {
	struct view view;
	struct axis axis;
	task_id task;
	event_id moment; /* of its own cursor */
	int column;
	bool fitted; /* all of the addresses are squeezed onto the screen */
};

struct chart_report {
	struct report report;
	const struct model *model;
	struct chart *chart;
};

static const struct chart *chart_of(const struct view *view)
{
	return ((struct chart_report *)view->listing.report)->chart;
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct chart_report *rows = (struct chart_report *)report;
	const struct band *band = chart_band(rows->chart, index);

	g_autoptr(GString) owners =
		g_string_new(band->end ? "" : describe_map_name(rows->model, 0));
	map_id last = 0;

	for (int column = 0; column < rows->chart->width; column++) {
		const map_id owner = chart_cell(rows->chart, index, column)->owner;

		if (owner && owner != last) {
			g_string_append_printf(owners, "%s#%u %s", last ? ", " : "",
					       model_map(rows->model, owner)->event,
					       describe_map_name(rows->model, owner));
			last = owner;
		}
	}
	row->cells[0] = cell_if(band->end, cell_address(band->start));
	row->cells[1] = cell_if(band->end, cell_address(band->end));
	row->cells[2] = cell_count(band->samples);
	row->cells[3] = cell_text(g_string_chunk_insert(row->strings, owners->str));
	row->link.address = band->start;
}

static void release_report(struct report *report)
{
	chart_free(((struct chart_report *)report)->chart);
}

static struct report *load(struct view *view, GError **error)
{
	static const struct column columns[] = {
		{ "start", N_("START") },
		{ "end", N_("END") },
		{ "samples", N_("SAMPLES") },
		{ "owners", N_("OWNERS") },
	};
	static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill,
						 .clear = release_report };
	struct chart_view *own = (struct chart_view *)view;
	struct model *model = session_model(view->session);
	const group_id group = session_group(view->session);

	if (!group) {
		fail(error, ERROR_USAGE, _("there is no task to chart; p selects one"));
		return NULL;
	}

	const event_id first = model_group(model, group)->born;
	const event_id last = chart_last_event(model, group);

	own->task = session_task(view->session);
	own->moment = CLAMP(own->moment, first, last);
	axis_update(&own->axis, model_recording(model), first, last, own->moment);

	struct chart *chart = chart_new(model, group, &own->axis, MAX(1, COLS - MARGIN_WIDTH - 1),
					own->fitted ? MAX(1, LINES - LINES_AROUND) : BANDS_MAX,
					session_progress(view->session), error);

	if (!chart)
		return NULL;

	struct chart_report *rows = report_new(&type, sizeof(*rows));

	rows->model = model;
	rows->chart = chart;
	rows->report.row_count = chart->bands->len;
	rows->report.title = g_strdup_printf(
		_("Chart · %s · group %u"),
		task_text(model, model_task_phase(model, own->task, view_cursor(view))).text,
		group);
	if (!chart->bands->len)
		rows->report.note = g_strdup(_("Nothing is ever mapped in this group."));
	else if (chart->coarse)
		rows->report.note = g_strdup(
			_("A row spans several maps, and shows the owner of its first address."));
	own->column =
		CLAMP(axis_column(&own->axis, chart->width, own->moment), 0, chart->width - 1);
	return &rows->report;
}

/* It opens on the busiest addresses. */
static void opened(struct view *view)
{
	const struct chart *chart = chart_of(view);

	for (size_t band = 0; band < chart->bands->len; band++)
		if (chart_band(chart, band)->samples >
		    chart_band(chart, view->listing.selected)->samples)
			view->listing.selected = band;
}

static void draw_sizes(const struct chart *chart, struct rect area)
{
	uint64_t peak = 0;

	for (int column = 0; column < chart->width; column++)
		peak = MAX(peak, chart->sizes[column]);
	for (int line = 0; line < area.height; line++) {
		const uint64_t slice = peak / area.height;
		const uint64_t floor = slice * (area.height - 1 - line);
		struct pen pen = pen_at(area, line);

		pen_format(&pen, theme(ROLE_FAINT), "%*s", GUTTER_WIDTH, "");
		pen_fit(&pen, theme(ROLE_FAINT), line ? _("mapped") : size_text(peak).text,
			ADDRESS_WIDTH);
		pen.x = area.x + MARGIN_WIDTH;
		for (int column = 0; column < chart->width; column++) {
			const uint64_t size = chart->sizes[column];

			pen_text(&pen, theme(ROLE_GRAPH),
				 pen_level(size - MIN(size, floor), slice));
		}
	}
}

/* What a line of a band shows. With room for two lines, names and samples have one each. */
enum content {
	SHOW_NAMES = 1,
	SHOW_SAMPLES = 2,
};

/* The first gap between samples that holds @width columns; else over them, at the start. */
static struct pen place_for_name(struct pen run, const struct chart_cell *cells, int length,
				 int width)
{
	for (int i = 1, start = 1; i < length; i++) {
		if (cells[i].samples) {
			start = i + 1;
		} else if (i + 1 - start == width) {
			run.x += start;
			return pen_take(&run, width);
		}
	}
	run.x++;
	return pen_take(&run, length - 1);
}

/* One owner's stretch of a band. */
static void draw_run(const struct chart_view *own, struct pen pen, const struct chart_cell *cells,
		     int length, enum content content)
{
	const struct model *model = view_model(&own->view);
	const map_id owner = cells->owner;
	const attr_t style = owner ? theme_block(model, owner) : theme(ROLE_WARNING);
	const uint32_t many = MAX(2, chart_of(&own->view)->most_samples / 2);
	const struct words name = short_name_text(model, owner);
	struct pen label = place_for_name(pen, cells, length,
					  content & SHOW_SAMPLES ? pen_width(name.text) : length);
	struct pen marks = pen;

	if (owner) {
		pen_text(&pen, style, "▏");
		pen_repeat(&pen, style, theme_has_colour() ? " " : "─", length - 1);
	}
	for (int i = 0; i < length && content & SHOW_SAMPLES; i++) {
		struct pen mark = pen_take(&marks, 1);

		if (cells[i].samples)
			pen_text(&mark, style, cells[i].samples >= many ? "●" : "•");
	}
	if (owner && content & SHOW_NAMES &&
	    pen_room(&label) >= MIN(pen_width(name.text), NAME_WIDTH_MIN))
		pen_fit(&label, style, name.text, pen_room(&label));
}

/* Brackets join the bands that have no gap between them. */
static const char *bracket(const struct chart *chart, size_t index)
{
	const struct band *band = chart_band(chart, index);
	const bool joins_above = index && band[-1].end == band->start;
	const bool joins_below = index + 1 < chart->bands->len && band[1].start == band->end;

	return joins_above ? joins_below ? "│" : "└" : joins_below ? "┌" : "╶";
}

static void draw_address(const struct view *view, struct pen pen, size_t position)
{
	const size_t index = listing_index(&view->listing, position);
	const struct band *band = chart_band(chart_of(view), index);
	const bool selected = position == view->listing.selected;
	const enum role role = selected ? ROLE_SELECTED : band->end ? ROLE_PLAIN : ROLE_WARNING;
	g_autofree char *address = g_strdup_printf("%*" PRIx64, ADDRESS_WIDTH, band->start);

	pen_text(&pen, theme(ROLE_ACCENT), selected ? "▶ " : "  ");
	pen_fit(&pen, theme(role), band->end ? address : describe_map_name(view_model(view), 0),
		ADDRESS_WIDTH);
	if (band->end && !view->listing.order && !chart_of(view)->coarse)
		pen_format(&pen, theme(ROLE_RULE), " %s", bracket(chart_of(view), index));
}

static void draw_band(const struct chart_view *own, struct pen pen, size_t position,
		      enum content content)
{
	const struct view *view = &own->view;
	const struct chart *chart = chart_of(view);
	const struct chart_cell *cells =
		chart_cell(chart, listing_index(&view->listing, position), 0);
	const struct pen margin = pen_take(&pen, MARGIN_WIDTH);
	struct pen cursor = pen;

	if (content & SHOW_NAMES)
		draw_address(view, margin, position);
	for (int start = 0, end; start < chart->width; start = end) {
		for (end = start; end < chart->width && cells[end].owner == cells[start].owner;)
			end++;
		draw_run(own, pen_take(&pen, end - start), &cells[start], end - start, content);
	}
	cursor.x += own->column;
	if (position == view->listing.selected && content & SHOW_SAMPLES)
		pen_text(&cursor, theme(ROLE_STRONG), "┼");
	else if (!cells[own->column].owner && !cells[own->column].samples)
		pen_text(&cursor, theme(ROLE_RULE), "┊");
}

static const struct chart_cell *cursor_cell(const struct chart_view *own)
{
	const struct listing *listing = &own->view.listing;

	return chart_cell(chart_of(&own->view), listing_index(listing, listing->selected),
			  own->column);
}

static void draw_owner(const struct chart_view *own, struct pen pen)
{
	const struct model *model = view_model(&own->view);
	const struct chart *chart = chart_of(&own->view);
	const struct chart_cell *cell = cursor_cell(own);
	const struct map *map = model_map(model, cell->owner);
	g_autofree char *path = text_escape(describe_map_name(model, cell->owner));
	g_autoptr(GString) facts = g_string_new(NULL);

	if (cell->owner) {
		g_string_printf(facts, " %s ", describe_perms(map->perms));
		g_string_append_printf(facts, _("since #%u"), map->event);
	}
	if (cell->samples) {
		g_string_append(facts, " · ");
		g_string_append_printf(facts, ngettext("%s sample", "%s samples", cell->samples),
				       text_count(cell->samples).text);
	}
	g_string_append(facts, " · ");
	g_string_append_printf(facts, _("%s mapped"), size_text(chart->sizes[own->column]).text);
	pen_format(&pen, theme(ROLE_EVENT), " #%u ", chart->ends[own->column]);
	pen_fit(&pen, theme_file(model, cell->owner) | A_BOLD, path,
		MAX(ADDRESS_WIDTH, pen_room(&pen) - pen_width(facts->str)));
	pen_text(&pen, theme(ROLE_PLAIN), facts->str);
}

static void draw_scale(const struct chart_view *own, struct pen pen)
{
	pen.x += MARGIN_WIDTH;
	pen = pen_take(&pen, chart_of(&own->view)->width);
	struct pen cursor = pen;

	cursor.x += own->column;
	pen_text(&cursor, theme(ROLE_ACCENT), "▼");
	timeline_draw_ends(&own->axis, pen);
}

static void draw(struct view *view, struct rect area, const struct grid_look *look)
{
	const struct chart_view *own = (struct chart_view *)view;
	const bool roomy = area.height > 4 * SIZE_HEIGHT;

	draw_sizes(chart_of(view), rect_cut(&area, roomy ? SIZE_HEIGHT : 0));
	draw_scale(own, pen_at(rect_cut(&area, roomy), 0));
	draw_owner(own, pen_at(rect_cut(&area, -1), 0));

	const int lines = listing_count(&view->listing) * 2 <= (size_t)area.height ? 2 : 1;
	const size_t end = grid_place_rows(&view->grid, &view->listing, area, lines);

	for (int line = 0; line < (int)(end - view->grid.top) * lines; line++) {
		struct pen pen = pen_at(area, line);

		pen.match = look->match;
		draw_band(own, pen, view->grid.top + line / lines,
			  lines == 1 ? SHOW_NAMES | SHOW_SAMPLES
			  : line % 2 ? SHOW_SAMPLES
				     : SHOW_NAMES);
	}
}

static void move_to_column(struct chart_view *own, int column)
{
	const struct chart *chart = chart_of(&own->view);

	own->column = CLAMP(column, 0, chart->width - 1);
	own->moment = chart->ends[own->column];
}

static void clicked(struct view *view, int x)
{
	move_to_column((struct chart_view *)view, x - MARGIN_WIDTH);
}

static bool across(struct view *view, int direction, GError **error G_GNUC_UNUSED)
{
	struct chart_view *own = (struct chart_view *)view;
	const int column = own->column + direction;

	if (!view->listing.report)
		return true;
	if (own->axis.zoom && (column < 0 || column >= chart_of(view)->width)) {
		own->moment = axis_step(&own->axis, chart_of(view)->width, own->moment, direction);
		view->outdated = true;
	} else {
		move_to_column(own, column);
	}
	return true;
}

static bool enter(struct view *view, const struct row *row, GError **error G_GNUC_UNUSED)
{
	const struct chart_view *own = (struct chart_view *)view;
	const struct chart *chart = chart_of(view);
	struct model *model = session_model(view->session);
	const map_id owner = cursor_cell(own)->owner;
	event_id event = chart->ends[own->column];

	/* An owner that came and went within the column. */
	if (owner && model_lookup(model, chart->group, event, row->link.address).map != owner)
		event = model_map(model, owner)->event;
	jump_to(view->browser, (struct place){ event, own->task });
	maps_pane_show(view->browser->overview.panes[PANE_MAPS], row->link.address);
	return true;
}

static void fold(struct view *view, bool all G_GNUC_UNUSED)
{
	((struct chart_view *)view)->fitted ^= true;
	view->outdated = true;
}

static void zoom(struct view *view, int steps)
{
	axis_zoom(&((struct chart_view *)view)->axis, steps);
	view->outdated = true;
}

struct view *chart_view_new(struct browser *browser)
{
	static const struct hint hints[] = {
		{ "across left", N_("time"), "across right" },
		{ "open", .label = N_("go there") },
		{ "zoom in", N_("zoom"), "zoom out" },
		{ "fold", .label = N_("fit") },
		{ "history", .label = N_("history") },
		{ "search", .label = N_("search") },
		{ "narrow", .label = N_("only") },
		{ 0 },
	};
	static const struct view_type type = {
		.hints = hints,
		.load = load,
		.opened = opened,
		.draw = draw,
		.clicked = clicked,
		.enter = enter,
		.across = across,
		.fold = fold,
		.zoom = zoom,
	};
	struct chart_view *own = view_new(browser, &type, sizeof(*own), NULL);

	own->view.depends = ON_SIZE;
	own->moment = view_cursor(&own->view);
	return &own->view;
}
