/* `diff` and `compare` in two halves, with maps that overlap on the same line. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "query/reports/reports.h"
#include "ui/browser/columns.h"
#include "ui/browser/views.h"

/* The cells of one side. */
enum {
	START,
	END,
	PERMS,
	OFFSET,
	PATH,
	SIDE_CELLS,
	MESSAGE = 2 * SIDE_CELLS,
};

static const struct column columns[] = {
	{ "start", N_("START") },         { "end", N_("END") },
	{ "perms", N_("PERM") },          { "offset", N_("OFFSET") },
	{ "path", N_("FILE") },           { "other_start", N_("START") },
	{ "other_end", N_("END") },       { "other_perms", N_("PERM") },
	{ "other_offset", N_("OFFSET") }, { "other_path", N_("FILE") },
	{ "message", N_("DIFFERENCE") },
};

/* One row of the source, or two. */
struct pair {
	uint32_t first;
	uint32_t count;
};

struct sides {
	struct report report;
	struct report *source;
	struct row row;
	GArray *pairs;
};

static bool is_map(const struct row *row)
{
	return row->mark == MARK_ADDED || row->mark == MARK_REMOVED;
}

/* Of the source's row that was last fetched. */
static struct cell source_cell(const struct sides *sides, const char *key)
{
	const int column = report_column(sides->source, key);

	return column < 0 ? cell_text(NULL) : sides->row.cells[column];
}

static void copy_cell(const struct sides *sides, const char *key, struct row *row, int column)
{
	const struct cell cell = source_cell(sides, key);

	row->cells[column] = cell.type == CELL_TEXT ? cell_printf(row, "%s", cell.text) : cell;
}

static void fill(struct report *report, size_t index, struct row *row)
{
	struct sides *sides = (struct sides *)report;
	const struct pair *pair = &g_array_index(sides->pairs, struct pair, index);

	for (uint32_t at = pair->first; at < pair->first + pair->count; at++) {
		report_fetch(sides->source, at, &sides->row);
		row->link = sides->row.link;
		if (is_map(&sides->row)) {
			for (int i = 0; i < SIDE_CELLS; i++)
				copy_cell(sides, columns[i].key, row,
					  i + (sides->row.mark == MARK_ADDED ? SIDE_CELLS : 0));
		} else {
			copy_cell(sides, "message", row, MESSAGE);
			copy_cell(sides, "path", row, PATH);
			row->mark = sides->row.mark;
		}
	}
}

static void release_report(struct report *report)
{
	struct sides *sides = (struct sides *)report;

	row_clear(&sides->row);
	report_free(sides->source);
	g_array_unref(sides->pairs);
}

static bool pair_rows(struct sides *sides, const struct progress *progress, GError **error)
{
	const size_t count = sides->source->row_count;
	enum row_mark lone_mark = MARK_NONE; /* of the row before, if it is a map with no partner */
	uint64_t lone_end = 0;

	for (uint32_t index = 0; index < count; index++) {
		if (!progress_step(progress, N_("Reading rows"), index + 1, count, error))
			return false;
		report_fetch(sides->source, index, &sides->row);
		if (lone_mark && is_map(&sides->row) && sides->row.mark != lone_mark &&
		    source_cell(sides, "start").value < lone_end) {
			g_array_index(sides->pairs, struct pair, sides->pairs->len - 1).count++;
			lone_mark = MARK_NONE;
		} else {
			g_array_append_val(sides->pairs, ((struct pair){ index, 1 }));
			lone_mark = is_map(&sides->row) ? sides->row.mark : MARK_NONE;
			lone_end = source_cell(sides, "end").value;
		}
	}
	sides->report.row_count = sides->pairs->len;
	return true;
}

static struct report *load(struct view *view, GError **error)
{
	static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill,
						 .clear = release_report };
	struct report *source = view_run_command(view, error);

	if (!source)
		return NULL;

	struct sides *sides = report_new(&type, sizeof(*sides));

	sides->source = source;
	sides->pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
	sides->report.title = g_strdup(source->title);
	sides->report.note = g_strdup(source->note);
	row_init(&sides->row, FOR_PEOPLE);
	if (pair_rows(sides, session_progress(view->session), error))
		return &sides->report;
	report_free(&sides->report);
	return NULL;
}

/* Both halves have the same columns. */
static struct columns fit_side(struct view *view, size_t end, int width)
{
	static const int priorities[SIDE_CELLS] = { [END] = 2, [PERMS] = 3, [OFFSET] = 1 };
	struct columns fitted = { .count = SIDE_CELLS, .gap = 2 };
	int *widths = view->grid.widths;

	for (size_t position = view->grid.top; position < end; position++) {
		listing_fetch(&view->listing, position);
		for (int i = 0; i < MESSAGE; i++) {
			g_autofree char *text = listing_cell_text(&view->listing, columns[i].key);

			widths[i % SIDE_CELLS] = MAX(widths[i % SIDE_CELLS], pen_width(text));
		}
	}
	for (int i = 0; i < SIDE_CELLS; i++)
		fitted.at[i] = (struct fitted_column){
			.index = i,
			.priority = priorities[i],
			.width = MAX(widths[i], pen_width(_(columns[i].title))),
			.is_text = i == PATH,
		};
	columns_fit(&fitted, width);
	return fitted;
}

/* The headings if @listing is NULL; else side @side of the row that was last fetched. */
static void draw_side(struct pen pen, const struct columns *fitted, const struct listing *listing,
		      int side)
{
	const attr_t style = theme(!listing ? ROLE_HEADING : side ? ROLE_ADDED : ROLE_REMOVED);

	if (listing && listing->row.cells[side * SIDE_CELLS + START].type == CELL_NULL)
		return;
	pen_text(&pen, style, side ? "+ " : "- ");
	for (int i = 0; i < fitted->count; i++) {
		const struct column *column = &columns[side * SIDE_CELLS + fitted->at[i].index];
		g_autofree char *text = listing ? listing_cell_text(listing, column->key)
						: g_strdup(_(column->title));
		struct pen cell = pen_take(&pen, fitted->at[i].width + fitted->gap);

		pen_fit(&cell, style, text, fitted->at[i].width);
	}
}

static void draw_halves(struct pen pen, const struct columns *fitted, const struct listing *listing)
{
	draw_side(pen_take(&pen, (pen_room(&pen) - 2) / 2), fitted, listing, 0);
	pen_text(&pen, theme(ROLE_RULE), "│ ");
	draw_side(pen, fitted, listing, 1);
}

static void draw_message(struct pen pen, const struct listing *listing)
{
	g_autofree char *message = listing_cell_text(listing, "message");
	g_autofree char *path = listing_cell_text(listing, "path");
	/* TRANSLATORS: what other rules take for an owner, and then the true owner. */
	g_autofree char *text = *path ? g_strdup_printf(_("%s, not %s"), message, path) : NULL;

	pen_fit(&pen, theme(ROLE_PLAIN), text ?: message, pen_room(&pen));
}

static void draw(struct view *view, struct rect area, const struct grid_look *look)
{
	struct pen headings = pen_at(rect_cut(&area, area.height > 1), 0);
	const size_t end = grid_place_rows(&view->grid, &view->listing, area, 1);
	const struct columns fitted = fit_side(view, end, (area.width - GUTTER_WIDTH - 2) / 2 - 3);

	headings.x += GUTTER_WIDTH;
	draw_halves(headings, &fitted, NULL);
	for (size_t position = view->grid.top; position < end; position++) {
		const struct row *row = listing_fetch(&view->listing, position);
		const struct pen pen =
			grid_begin_row(&view->grid, position - view->grid.top,
				       position == view->listing.selected, row->mark, look);

		if (row->cells[MESSAGE].type == CELL_NULL)
			draw_halves(pen, &fitted, &view->listing);
		else
			draw_message(pen, &view->listing);
	}
}

struct view *sides_view_new(struct browser *browser, const char *line)
{
	static const struct view_type type = { moment_hints, load, .draw = draw,
					       .across = view_step };
	struct view *view = view_new(browser, &type, sizeof(*view), line);

	view->depends = ON_PLACE;
	return view;
}
