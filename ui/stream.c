#include "config.h"

#include <errno.h>
#include <json.h>

#include "base/error.h"
#include "base/i18n.h"
#include "base/thread.h"
#include "ui/stream.h"

enum {
	BATCH_ROWS = 1024,
	BATCHES_PER_FORMATTER = 4,
	FORMATTERS_MAX = 4, /* more would wait for the rows */
};

/* Rows that no longer depend on their report. */
struct batch {
	size_t rows;
	unsigned columns;
	struct cell *cells;
	GStringChunk *strings;
	GString *text; /* made by its formatter */
};

struct formatter {
	const struct formatting *formatting;
	GThread *thread;
	GAsyncQueue *given; /* an empty batch ends the thread */
	GAsyncQueue *done;
};

bool stream_write(const GString *text, FILE *stream, GError **error)
{
	return (fwrite(text->str, 1, text->len, stream) == text->len && !fflush(stream)) ||
	       fail(error, ERROR_INPUT, _("cannot write the output: %s"), g_strerror(errno));
}

static struct batch *batch_new(const struct report *report)
{
	struct batch *batch = g_new0(struct batch, 1);

	batch->columns = report->type->column_count;
	batch->cells = g_new(struct cell, MIN(report->row_count, BATCH_ROWS) * batch->columns);
	batch->strings = g_string_chunk_new(16384);
	return batch;
}

static void batch_free(void *data)
{
	struct batch *batch = data;

	g_string_free(batch->text, TRUE);
	g_string_chunk_free(batch->strings);
	g_free(batch->cells);
	g_free(batch);
}

/* Most text is the same as in the row before, whose copy then serves. */
static struct cell keep_cell(const struct batch *batch, struct cell *cell, const struct cell *above)
{
	struct cell kept = *cell;

	if (cell_has_text(cell))
		kept.text = above && above->type == cell->type && !strcmp(above->text, cell->text)
				    ? above->text
				    : g_string_chunk_insert(batch->strings, cell->text);
	else if (cell->type == CELL_JSON)
		cell->type = CELL_NULL;
	return kept;
}

static void fetch_batch(struct batch *batch, struct report *report, size_t first, struct row *row)
{
	struct cell *out = batch->cells;

	batch->rows = MIN(report->row_count - first, BATCH_ROWS);
	g_string_chunk_clear(batch->strings);
	for (size_t index = 0; index < batch->rows; index++) {
		report_fetch(report, first + index, row);
		for (unsigned i = 0; i < batch->columns; i++, out++)
			*out = column_is_for(&report->type->columns[i], row->audience)
				       ? keep_cell(batch, &row->cells[i],
						   index ? out - batch->columns : NULL)
				       : (struct cell){ .type = CELL_NULL };
	}
}

static void format_batch(struct batch *batch, const struct formatting *formatting, void *state)
{
	batch->text = batch->text ? g_string_truncate(batch->text, 0) : g_string_new(NULL);
	for (size_t index = 0; index < batch->rows; index++)
		formatting->append(batch->text, &batch->cells[index * batch->columns], state);
	for (size_t i = 0; formatting->audience == FOR_JSON && i < batch->rows * batch->columns;
	     i++)
		if (batch->cells[i].type == CELL_JSON)
			json_object_put(batch->cells[i].json);
}

static void *format_batches(void *data)
{
	const struct formatter *formatter = data;
	const struct formatting formatting = *formatter->formatting;
	void *state = formatting.begin(formatting.data);

	for (struct batch *batch; (batch = g_async_queue_pop(formatter->given))->rows;) {
		format_batch(batch, &formatting, state);
		g_async_queue_push(formatter->done, batch);
	}
	formatting.end(state);
	return NULL;
}

static void formatter_start(struct formatter *formatter, const struct formatting *formatting)
{
	*formatter = (struct formatter){ formatting, NULL, g_async_queue_new(),
					 g_async_queue_new_full(batch_free) };
	formatter->thread = start_deaf_thread("formatter", format_batches, formatter);
}

static void formatter_stop(const struct formatter *formatter)
{
	struct batch empty = { 0 };

	g_async_queue_push(formatter->given, &empty);
	g_thread_join(formatter->thread);
	g_async_queue_unref(formatter->given);
	g_async_queue_unref(formatter->done);
}

/* The formatters take turns, so their batches come back in order. */
static bool deal_batches(struct report *report, struct row *row, const struct formatter *formatters,
			 unsigned count, FILE *stream, const struct progress *progress,
			 GError **error)
{
	const size_t batches = (report->row_count + BATCH_ROWS - 1) / BATCH_ROWS;
	const size_t ahead = MIN(batches, (size_t)count * BATCHES_PER_FORMATTER);
	bool going = true;

	for (size_t next = 0; going && next < batches + ahead; next++) {
		struct batch *batch =
			next < ahead ? batch_new(report)
				     : g_async_queue_pop(formatters[(next - ahead) % count].done);

		if (next >= ahead)
			going = stream_write(batch->text, stream, error) &&
				progress_step(progress, N_("writing"),
					      (next - ahead) * BATCH_ROWS + batch->rows,
					      report->row_count, error);
		if (going && next < batches) {
			fetch_batch(batch, report, next * BATCH_ROWS, row);
			g_async_queue_push(formatters[next % count].given, batch);
		} else {
			batch_free(batch);
		}
	}
	return going;
}

bool stream_rows(struct report *report, const struct formatting *formatting, FILE *stream,
		 const struct progress *progress, GError **error)
{
	struct formatter formatters[FORMATTERS_MAX];
	struct row row;
	bool written;

	row_init(&row, formatting->audience);
	if (report->row_count <= BATCH_ROWS) {
		struct batch *batch = batch_new(report);
		void *state = formatting->begin(formatting->data);

		fetch_batch(batch, report, 0, &row);
		format_batch(batch, formatting, state);
		formatting->end(state);
		written = stream_write(batch->text, stream, error);
		batch_free(batch);
	} else {
		const unsigned cores = g_get_num_processors();
		const unsigned count =
			formatting->needs_every_row ? 1 : CLAMP(cores, 1, FORMATTERS_MAX);

		for (unsigned i = 0; i < count; i++)
			formatter_start(&formatters[i], formatting);
		written = deal_batches(report, &row, formatters, count, stream, progress, error);
		for (unsigned i = 0; i < count; i++)
			formatter_stop(&formatters[i]);
	}
	row_clear(&row);
	return written;
}
