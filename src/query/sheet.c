/* A sheet's one row, turned into the lines that people read. */
#include "config.h"

#include "base/i18n.h"
#include "query/cell.h"

struct line {
	const char *title; /* on the first line of a cell only */
	char *text;
	event_id event;
};

struct sheet_table {
	struct report report;
	GArray *lines;
	struct link link;
};

static const struct column columns[] = { { "title", "" }, { "value", "" } };

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct sheet_table *table = (struct sheet_table *)report;
	const struct line *line = &g_array_index(table->lines, struct line, index);

	row->cells[0] = cell_text(line->title);
	row->cells[1] = cell_text(line->text);
	row->link = table->link;
	if (line->event)
		row->link = (struct link){ .event = line->event };
}

static void clear_line(void *line)
{
	g_free(((struct line *)line)->text);
}

static void clear(struct report *report)
{
	g_array_unref(((struct sheet_table *)report)->lines);
}

static const struct report_type table_type = {
	.columns = columns,
	.column_count = G_N_ELEMENTS(columns),
	.wraps_last = true,
	.fill = fill,
	.clear = clear,
};

static void add_lines(GArray *lines, const char *title, const struct cell *cell)
{
	struct line line = { *title ? _(title) : NULL, NULL, cell->link };

	if (cell->type != CELL_LINES) {
		GString *text = g_string_new(NULL);

		cell_append(text, cell);
		line.text = g_string_free(text, FALSE);
		g_array_append_val(lines, line);
		return;
	}

	g_autofree char **texts = g_strsplit(cell->text, "\n", -1);

	for (char **text = texts; *text; text++) {
		line.text = *text;
		if (**text)
			g_array_append_val(lines, line);
		else
			g_free(*text);
		line.title = NULL;
	}
}

struct report *report_as_table(struct report *report)
{
	if (!report->type->is_sheet)
		return report;

	struct sheet_table *table = report_new(&table_type, sizeof *table);
	struct row row;

	table->lines = g_array_new(FALSE, FALSE, sizeof(struct line));
	g_array_set_clear_func(table->lines, clear_line);
	row_init(&row, FOR_PEOPLE);
	report_fetch(report, 0, &row);
	for (unsigned i = 0; i < report->type->column_count; i++)
		if (report->type->columns[i].title && row.cells[i].type != CELL_NULL)
			add_lines(table->lines, report->type->columns[i].title, &row.cells[i]);
	table->link = row.link;
	row_clear(&row);

	table->report.row_count = table->lines->len;
	table->report.title = g_steal_pointer(&report->title);
	table->report.note = g_steal_pointer(&report->note);
	report_free(report);
	return &table->report;
}
