#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "ui/browser/columns.h"
#include "ui/browser/grid.h"

enum {
	COLUMN_GAP = 2,
	SCROLL_MARGIN = 2,
	PROSE_INDENT = 2,
	PROSE_WIDTH_MAX = 110,
};

static const struct {
	const char *sign;
	enum role role;
} marks[] = {
	[MARK_NONE] = { " ", ROLE_PLAIN },      [MARK_FAINT] = { " ", ROLE_FAINT },
	[MARK_WARNING] = { "!", ROLE_WARNING }, [MARK_ADDED] = { "+", ROLE_ADDED },
	[MARK_REMOVED] = { "-", ROLE_REMOVED }, [MARK_BEFORE] = { "<", ROLE_KEPT },
	[MARK_AFTER] = { ">", ROLE_KEPT },
};

/* A row in sight, as text. */
struct line {
	const char *texts[REPORT_COLUMNS_MAX];
	attr_t styles[REPORT_COLUMNS_MAX];
	enum row_mark mark;
	GPtrArray *prose; /* its last column, wrapped; or NULL */
};

/* One drawing of a grid. */
struct sheet {
	struct grid *grid;
	struct listing *listing;
	const struct grid_look *look;
	struct columns columns;
	GArray *lines; /* of struct line, from position @first */
	size_t first;
	GStringChunk *strings;
	int prose_column; /* -1 if nothing wraps */
	int prose_x;
	bool prose_below; /* the other columns leave it too little room */
};

void grid_init(struct grid *grid)
{
	*grid = (struct grid){ .line_rows = g_array_new(FALSE, FALSE, sizeof(size_t)) };
}

void grid_clear(struct grid *grid)
{
	g_array_unref(grid->line_rows);
}

void grid_forget_widths(struct grid *grid)
{
	memset(grid->widths, 0, sizeof(grid->widths));
}

static void scroll_to_selection(struct grid *grid, const struct listing *listing, size_t rows)
{
	const size_t count = listing_count(listing);
	const size_t middle = (rows - 1) / 2;
	const size_t margin = grid->centred ? middle : MIN(SCROLL_MARGIN, middle);
	const size_t selected = listing->selected;

	/* After a long jump the middle is best: what lies around the row is then in sight. */
	if (selected + rows < grid->top || selected >= grid->top + 2 * rows)
		grid->top = selected - MIN(selected, middle);
	grid->top = MIN(grid->top, selected - MIN(selected, margin));
	if (selected + margin >= grid->top + rows)
		grid->top = selected + margin + 1 - rows;
	grid->top = MIN(grid->top, count - MIN(count, rows));
}

static void note_lines(struct grid *grid, size_t position, int count)
{
	while (count--)
		g_array_append_val(grid->line_rows, position);
}

size_t grid_place_rows(struct grid *grid, const struct listing *listing, struct rect body,
		       int lines_per_row)
{
	const size_t rows = MAX(1, (body.height + lines_per_row - 1) / lines_per_row);

	grid->body = body;
	scroll_to_selection(grid, listing, rows);

	const size_t end = MIN(listing_count(listing), grid->top + rows);

	g_array_set_size(grid->line_rows, 0);
	for (size_t position = grid->top; position < end; position++)
		note_lines(grid, position, lines_per_row);
	return end;
}

static struct pen begin_line(const struct grid *grid, int line, bool selected,
			     const struct grid_look *look)
{
	struct pen pen = pen_at(grid->body, line);

	if (selected && look->focused) {
		pen.forced = theme(ROLE_SELECTED);

		struct pen background = pen;

		pen_repeat(&background, A_NORMAL, " ", grid->body.width);
	}
	pen.match = look->match;
	return pen;
}

struct pen grid_begin_row(const struct grid *grid, int line, bool selected, enum row_mark mark,
			  const struct grid_look *look)
{
	struct pen pen = begin_line(grid, line, selected, look);
	struct pen gutter = pen_take(&pen, GUTTER_WIDTH);

	gutter.match = NULL;
	pen_text(&gutter, theme(ROLE_ACCENT), selected ? "▶" : " ");
	pen_text(&gutter, theme(marks[mark].role), marks[mark].sign);
	pen.left = pen.x;
	return pen;
}

static int column_priority(const struct grid *grid, const struct column *column)
{
	for (const struct column_choice *choice = grid->choices; choice && choice->key; choice++)
		if (!g_strcmp0(choice->key, column->key))
			return choice->priority;
	return 0;
}

static void choose_columns(struct sheet *sheet)
{
	const struct report_type *type = sheet->listing->report->type;
	struct columns *columns = &sheet->columns;

	for (unsigned i = 0; i < type->column_count; i++) {
		const struct column *column = &type->columns[i];

		if (column_is_for(column, FOR_PEOPLE))
			columns->at[columns->count++] = (struct fitted_column){
				.index = i,
				.priority = column == sheet->listing->sorting
						    ? 0
						    : column_priority(sheet->grid, column),
			};
	}
}

static const char *column_title(const struct sheet *sheet, unsigned index)
{
	const char *title = sheet->listing->report->type->columns[index].title;

	return *title ? _(title) : title;
}

static bool has_headings(const struct sheet *sheet)
{
	for (int i = 0; i < sheet->columns.count && !sheet->grid->no_headings; i++)
		if (*column_title(sheet, sheet->columns.at[i].index))
			return true;
	return false;
}

static attr_t cell_style(const struct sheet *sheet, const struct row *row, unsigned index)
{
	const char *key = sheet->listing->report->type->columns[index].key;
	const struct cell *cell = &row->cells[index];

	if (row->mark != MARK_NONE && row->mark != MARK_WARNING)
		return theme(marks[row->mark].role);
	if (!g_strcmp0(key, "path"))
		return theme_file(sheet->look->model, row->link.piece.map);
	if (!g_strcmp0(key, "group") && cell->type == CELL_ID)
		return theme_group(cell->value);
	if (cell->type == CELL_EVENT)
		return theme(ROLE_EVENT);
	return theme(cell->type == CELL_TIME ? ROLE_FAINT : ROLE_PLAIN);
}

static void read_line(struct sheet *sheet, const struct row *row, GString *scratch)
{
	struct line line = { .mark = row->mark };

	for (int i = 0; i < sheet->columns.count; i++) {
		struct fitted_column *column = &sheet->columns.at[i];
		const unsigned index = column->index;
		const struct cell *cell = &row->cells[index];
		int *width = &sheet->grid->widths[index];

		g_string_truncate(scratch, 0);
		if (cell->type != CELL_NULL)
			cell_append(scratch, cell);
		line.texts[index] = g_string_chunk_insert(sheet->strings, scratch->str);
		line.styles[index] = cell_style(sheet, row, index);
		if (sheet->grid->restyle)
			line.styles[index] = sheet->grid->restyle(row, index, line.styles[index]);
		*width = MAX(*width, pen_width(scratch->str));
		column->is_text |= cell->type == CELL_TEXT;
		column->is_number |= cell_is_number(cell);
	}
	g_array_append_val(sheet->lines, line);
}

static void clear_line(void *line)
{
	g_clear_pointer(&((struct line *)line)->prose, g_ptr_array_unref);
}

/* Columns that have been empty so far are left out. */
static void measure_columns(struct sheet *sheet, bool with_headings)
{
	const struct listing *listing = sheet->listing;
	struct columns *columns = &sheet->columns;
	int kept = 0;

	for (int i = 0; i < columns->count; i++) {
		struct fitted_column column = columns->at[i];
		const bool sorted =
			listing->sorting == &listing->report->type->columns[column.index];

		column.width = sheet->grid->widths[column.index];
		if (!column.width && !sorted)
			continue;
		if (with_headings)
			column.width = MAX(column.width,
					   pen_width(column_title(sheet, column.index)) + sorted);
		column.is_text |= !column.is_number && column.width > 20;
		columns->at[kept++] = column;
	}
	columns->count = kept;
}

static void wrap_prose(struct sheet *sheet, int width)
{
	struct columns *columns = &sheet->columns;

	sheet->prose_column = columns->at[--columns->count].index;
	sheet->prose_x = columns->count ? columns_width(columns) + columns->gap : 0;
	sheet->prose_below = sheet->prose_x > width * 2 / 5;
	if (sheet->prose_below)
		sheet->prose_x = PROSE_INDENT;
	for (guint i = 0; i < sheet->lines->len; i++) {
		struct line *line = &g_array_index(sheet->lines, struct line, i);

		line->prose = pen_wrap(line->texts[sheet->prose_column],
				       MIN(width - sheet->prose_x - 1, PROSE_WIDTH_MAX));
	}
}

static void fit_columns(struct sheet *sheet, int width)
{
	struct grid *grid = sheet->grid;

	if (sheet->listing->report->type->wraps_last && sheet->columns.count)
		wrap_prose(sheet, width);

	const int excess = columns_width(&sheet->columns) - width;

	/* Scrolling sideways is for reading what was cut, so then nothing is. */
	grid->scrolled = CLAMP(grid->scrolled, 0, MAX(excess, 0));
	grid->cut_right = grid->scrolled < excess;
	if (!grid->scrolled)
		columns_fit(&sheet->columns, width);
}

static const struct line *line_at(const struct sheet *sheet, size_t position)
{
	return &g_array_index(sheet->lines, struct line, position - sheet->first);
}

static int row_height(const struct sheet *sheet, size_t position)
{
	const struct line *line = line_at(sheet, position);

	return line->prose ? (int)line->prose->len + sheet->prose_below : 1;
}

/* Rows of several lines may have pushed the selection off the bottom. */
static void scroll_for_tall_rows(const struct sheet *sheet)
{
	struct grid *grid = sheet->grid;
	const size_t selected = sheet->listing->selected;
	int height = 0;

	for (size_t position = grid->top; position <= selected; position++)
		height += row_height(sheet, position);
	while (height > grid->body.height && grid->top < selected)
		height -= row_height(sheet, grid->top++);
}

static void draw_cell(struct pen *pen, const struct fitted_column *column, attr_t style,
		      const char *text)
{
	struct pen cell = pen_take(pen, column->width);

	if (column->is_number && !column->is_text)
		cell.x += MAX(0, column->width - pen_width(text));
	pen_fit(&cell, style, text, column->width);
}

static void draw_headings(const struct sheet *sheet, struct rect area)
{
	const struct listing *listing = sheet->listing;
	struct pen pen = pen_at(area, 0);

	pen.left = pen.x += GUTTER_WIDTH;
	pen.x -= sheet->grid->scrolled;
	for (int i = 0; i < sheet->columns.count; i++) {
		const struct fitted_column *column = &sheet->columns.at[i];
		const bool sorted =
			listing->sorting == &listing->report->type->columns[column->index];
		const char *arrow = listing->descending ? "▼" : "▲";
		g_autofree char *title =
			g_strconcat(column_title(sheet, column->index), sorted ? arrow : "", NULL);

		sheet->grid->headings[column->index] =
			(struct rect){ pen.x, area.y, column->width, area.height };
		draw_cell(&pen, column, theme(sorted ? ROLE_ACCENT : ROLE_HEADING), title);
		pen.x += sheet->columns.gap;
	}
	if (sheet->prose_column >= 0 && !sheet->prose_below)
		pen_text(&pen, theme(ROLE_HEADING), column_title(sheet, sheet->prose_column));
}

static void draw_row(const struct sheet *sheet, size_t position, int y)
{
	const struct grid *grid = sheet->grid;
	const struct line *line = line_at(sheet, position);
	const bool selected = position == sheet->listing->selected;
	struct pen pen = grid_begin_row(grid, y, selected, line->mark, sheet->look);

	pen.x -= grid->scrolled;
	for (int i = 0; i < sheet->columns.count; i++) {
		const struct fitted_column *column = &sheet->columns.at[i];

		draw_cell(&pen, column, line->styles[column->index], line->texts[column->index]);
		pen.x += sheet->columns.gap;
	}
	for (guint i = 0; line->prose && i < line->prose->len; i++) {
		if (i || sheet->prose_below)
			pen = begin_line(grid, ++y, selected && !sheet->prose_below, sheet->look);
		pen.x = grid->body.x + GUTTER_WIDTH + sheet->prose_x;
		pen_text(&pen, line->styles[sheet->prose_column], line->prose->pdata[i]);
	}
}

void grid_draw(struct grid *grid, struct listing *listing, struct rect area,
	       const struct grid_look *look)
{
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct line));
	g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
	g_autoptr(GString) scratch = g_string_new(NULL);
	struct sheet sheet = { grid,
			       listing,
			       look,
			       .columns.gap = COLUMN_GAP,
			       .lines = lines,
			       .strings = strings,
			       .prose_column = -1 };

	g_array_set_clear_func(lines, clear_line);
	memset(grid->headings, 0, sizeof(grid->headings));
	choose_columns(&sheet);

	const struct rect headings = rect_cut(&area, has_headings(&sheet) && area.height > 1);
	const size_t end = grid_place_rows(grid, listing, area, 1);

	sheet.first = grid->top;
	for (size_t position = grid->top; position < end; position++)
		read_line(&sheet, listing_fetch(listing, position), scratch);
	if (!lines->len)
		return;
	measure_columns(&sheet, headings.height);
	fit_columns(&sheet, area.width - GUTTER_WIDTH);
	scroll_for_tall_rows(&sheet);
	draw_headings(&sheet, headings);
	g_array_set_size(grid->line_rows, 0);
	for (size_t at = grid->top; at < end && (int)grid->line_rows->len < area.height; at++) {
		draw_row(&sheet, at, grid->line_rows->len);
		note_lines(grid, at, row_height(&sheet, at));
	}
}

bool grid_row_at(const struct grid *grid, int y, size_t *position)
{
	const int line = y - grid->body.y;

	if (line < 0 || line >= MIN(grid->body.height, (int)grid->line_rows->len))
		return false;
	*position = g_array_index(grid->line_rows, size_t, line);
	return true;
}

int grid_heading_at(const struct grid *grid, int x, int y)
{
	for (int i = 0; i < REPORT_COLUMNS_MAX; i++)
		if (rect_holds(grid->headings[i], x, y))
			return i;
	return -1;
}
