#include "config.h"

#include <json.h>

#include "query/report.h"

enum {
	/* Clearing the strings frees their memory, only to ask for it again. */
	FETCHES_PER_CLEARING = 32,
};

void *report_new(const struct report_type *type, size_t size)
{
	struct report *report = g_malloc0(size);

	g_assert(type->column_count <= REPORT_COLUMNS_MAX);
	report->type = type;
	return report;
}

void report_free(struct report *report)
{
	if (!report)
		return;
	if (report->type->clear)
		report->type->clear(report);
	g_free(report->title);
	g_free(report->note);
	g_free(report);
}

void row_init(struct row *row, enum audience audience)
{
	*row = (struct row){
		.audience = audience,
		.strings = g_string_chunk_new(4096),
		.scratch = g_string_new(NULL),
	};
}

static void empty_cells(struct row *row)
{
	for (unsigned i = 0; i < row->cell_count; i++) {
		if (row->cells[i].type == CELL_JSON)
			json_object_put(row->cells[i].json);
		row->cells[i] = (struct cell){ .type = CELL_NULL };
	}
}

void row_clear(struct row *row)
{
	empty_cells(row);
	g_string_chunk_free(row->strings);
	g_string_free(row->scratch, TRUE);
}

void report_fetch(struct report *report, size_t index, struct row *row)
{
	empty_cells(row);
	if (++row->fetches % FETCHES_PER_CLEARING == 0)
		g_string_chunk_clear(row->strings);
	row->cell_count = report->type->column_count;
	row->link = (struct link){ 0 };
	row->mark = MARK_NONE;
	report->type->fill(report, index, row);
}
