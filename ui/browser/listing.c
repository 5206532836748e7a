#include "config.h"

#include <string.h>

#include "base/error.h"
#include "base/i18n.h"
#include "ui/browser/listing.h"

enum {
	/* A row may have to read a file, so progress is reported oftener than in other loops. */
	ROWS_PER_REPORT = 256,
};

static bool note_row(const struct progress *progress, const char *what, size_t done, size_t total,
		     GError **error)
{
	return done % ROWS_PER_REPORT || progress_report(progress, what, done, total, error);
}

void listing_init(struct listing *listing)
{
	*listing = (struct listing){ 0 };
	row_init(&listing->row, FOR_PEOPLE);
}

static void forget_order(struct listing *listing)
{
	g_clear_pointer(&listing->order, g_array_unref);
	g_clear_pointer(&listing->narrowing, g_free);
	listing->sorting = NULL;
}

void listing_clear(struct listing *listing)
{
	forget_order(listing);
	row_clear(&listing->row);
	g_clear_pointer(&listing->report, report_free);
}

size_t listing_count(const struct listing *listing)
{
	if (listing->order)
		return listing->order->len;
	return listing->report ? listing->report->row_count : 0;
}

size_t listing_index(const struct listing *listing, size_t position)
{
	if (!listing->order)
		return position;
	return position < listing->order->len ? g_array_index(listing->order, uint32_t, position)
					      : 0;
}

const struct row *listing_fetch(struct listing *listing, size_t position)
{
	if (position >= listing_count(listing))
		return NULL;
	report_fetch(listing->report, listing_index(listing, position), &listing->row);
	return &listing->row;
}

char *listing_cell_text(const struct listing *listing, const char *key)
{
	const int column = report_column(listing->report, key);
	GString *text = g_string_new(NULL);

	if (column >= 0)
		cell_append(text, &listing->row.cells[column]);
	return g_string_free(text, FALSE);
}

void listing_move(struct listing *listing, ptrdiff_t rows)
{
	const ptrdiff_t last = (ptrdiff_t)listing_count(listing) - 1;
	const ptrdiff_t wanted = (ptrdiff_t)listing->selected + rows;

	listing->selected = MAX(0, MIN(wanted, last));
}

void listing_select_index(struct listing *listing, size_t index)
{
	size_t nearest = 0;

	if (!listing->order) {
		listing->selected = index;
	} else if (listing_index(listing, listing->selected) != index) {
		listing->selected = 0;
		for (size_t position = 0; position < listing->order->len; position++) {
			const size_t found = g_array_index(listing->order, uint32_t, position);

			if (found <= index && found >= nearest) {
				nearest = found;
				listing->selected = position;
			}
		}
	}
	listing_move(listing, 0);
}

/* Whether the row that was last fetched holds @text. */
static bool row_holds(const struct listing *listing, const char *text, GString *scratch)
{
	const struct report_type *type = listing->report->type;

	g_string_truncate(scratch, 0);
	for (unsigned i = 0; i < type->column_count; i++) {
		const struct cell *cell = &listing->row.cells[i];

		if (!column_is_for(&type->columns[i], FOR_PEOPLE) || cell->type == CELL_NULL)
			continue;
		/* Addresses are shown without it, but are often pasted with it. */
		if (cell->type == CELL_ADDRESS && !g_ascii_strncasecmp(text, "0x", 2))
			g_string_append(scratch, "0x");
		cell_append(scratch, cell);
		g_string_append_c(scratch, ' ');
	}
	return strcasestr(scratch->str, text);
}

bool listing_search(struct listing *listing, const char *text, int direction,
		    const struct progress *progress, GError **error)
{
	g_autoptr(GString) scratch = g_string_new(NULL);
	const char *what = _("Searching");
	const size_t count = listing_count(listing);

	for (size_t done = 1; done <= count; done++) {
		const size_t position =
			(listing->selected + (direction > 0 ? done : count - done)) % count;

		if (!note_row(progress, what, done, count, error))
			return false;
		listing_fetch(listing, position);
		if (row_holds(listing, text, scratch)) {
			listing->selected = position;
			return true;
		}
	}
	return fail(error, ERROR_USAGE, _("no row here holds \"%s\""), text);
}

struct sort_key {
	union {
		const char *text;
		uint64_t value;
	};
	uint32_t index;
	enum cell_type type;
};

struct sorter {
	GArray *keys; /* of struct sort_key */
	GStringChunk *texts;
	int sign;
	const struct progress *progress;
	uint64_t compared;
	uint64_t expected;
	GError *error;
};

static void add_key(struct sorter *sorter, const struct cell *cell, size_t index)
{
	struct sort_key key = { .value = cell->value, .index = index, .type = cell->type };

	if (cell->type == CELL_TEXT)
		key.text = g_string_chunk_insert_const(sorter->texts, cell->text);
	else if (cell->type == CELL_ID)
		key.value ^= UINT64_C(1) << 63; /* so that -1 comes first */
	g_array_append_val(sorter->keys, key);
}

static int compare_keys(const void *first, const void *second, void *data)
{
	const struct sort_key *a = first;
	const struct sort_key *b = second;
	struct sorter *sorter = data;

	/* The sort cannot be stopped, but it soon ends once all keys are equal. */
	if (sorter->error || !progress_step(sorter->progress, N_("Sorting"), ++sorter->compared,
					    sorter->expected, &sorter->error))
		return 0;
	if (a->type != b->type)
		return (int)b->type - (int)a->type;
	if (a->type == CELL_NULL || a->value == b->value)
		return 0;
	if (a->type == CELL_TEXT)
		return sorter->sign * strverscmp(a->text, b->text);
	return a->value < b->value ? -sorter->sign : sorter->sign;
}

static void gather_keys(struct listing *listing, struct sorter *sorter)
{
	static const struct cell none;
	g_autoptr(GString) scratch = g_string_new(NULL);
	const char *what = _("Reading rows");
	const size_t count = listing->report->row_count;
	const struct cell *cell =
		listing->sorting
			? &listing->row.cells[listing->sorting - listing->report->type->columns]
			: &none;

	for (size_t index = 0; index < count; index++) {
		if (!note_row(sorter->progress, what, index + 1, count, &sorter->error))
			return;
		report_fetch(listing->report, index, &listing->row);
		if (!listing->narrowing || row_holds(listing, listing->narrowing, scratch))
			add_key(sorter, cell, index);
	}
}

static bool build_order(struct listing *listing, const struct progress *progress, GError **error)
{
	g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(struct sort_key));
	g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
	struct sorter sorter = {
		.keys = keys,
		.texts = texts,
		.sign = listing->descending ? -1 : 1,
		.progress = progress,
	};

	gather_keys(listing, &sorter);
	sorter.expected = (uint64_t)keys->len * g_bit_storage(keys->len);
	if (listing->sorting && !sorter.error)
		g_array_sort_with_data(keys, compare_keys, &sorter);
	if (sorter.error) {
		g_propagate_error(error, sorter.error);
		return false;
	}
	listing->order = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), keys->len);
	for (guint i = 0; i < keys->len; i++)
		g_array_append_val(listing->order, g_array_index(keys, struct sort_key, i).index);
	return true;
}

static bool arrange(struct listing *listing, const struct progress *progress, GError **error)
{
	const size_t index = listing_index(listing, listing->selected);

	g_clear_pointer(&listing->order, g_array_unref);

	const bool as_reported = !listing->report || !(listing->sorting || listing->narrowing);
	const bool arranged = as_reported || build_order(listing, progress, error);

	if (!arranged)
		forget_order(listing);
	listing_select_index(listing, index);
	return arranged;
}

bool listing_set_report(struct listing *listing, struct report *report,
			const struct progress *progress, GError **error)
{
	if (listing->report && (!report || listing->report->type->columns != report->type->columns))
		listing->sorting = NULL;
	g_clear_pointer(&listing->report, report_free);
	listing->report = report;
	return arrange(listing, progress, error);
}

bool listing_narrow(struct listing *listing, const char *text, const struct progress *progress,
		    GError **error)
{
	g_free(listing->narrowing);
	listing->narrowing = *text ? g_strdup(text) : NULL;
	return arrange(listing, progress, error);
}

bool listing_sort(struct listing *listing, const struct column *column, bool descending,
		  const struct progress *progress, GError **error)
{
	listing->sorting = column;
	listing->descending = descending;
	return arrange(listing, progress, error);
}

struct arranged_report {
	struct report report;
	struct report_type type;
	struct listing *listing;
};

static void fill_arranged(struct report *report, size_t position, struct row *row)
{
	const struct listing *listing = ((struct arranged_report *)report)->listing;

	report_fetch(listing->report, listing_index(listing, position), row);
}

struct report *listing_as_report(struct listing *listing)
{
	struct arranged_report *arranged = report_new(listing->report->type, sizeof(*arranged));

	arranged->listing = listing;
	arranged->type = *listing->report->type;
	arranged->type.fill = fill_arranged;
	arranged->type.clear = NULL;
	arranged->report.type = &arranged->type;
	arranged->report.row_count = listing_count(listing);
	arranged->report.title = g_strdup(listing->report->title);
	arranged->report.note = g_strdup(listing->report->note);
	return &arranged->report;
}

int report_column(const struct report *report, const char *key)
{
	for (unsigned i = 0; i < report->type->column_count; i++)
		if (!g_strcmp0(report->type->columns[i].key, key))
			return i;
	return -1;
}

size_t report_bisect(struct report *report, uint64_t (*key)(const struct row *), uint64_t value)
{
	size_t low = 0;
	size_t high = report->row_count;
	struct row row;

	row_init(&row, FOR_PEOPLE);
	row.link_only = true;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		report_fetch(report, middle, &row);
		if (key(&row) <= value)
			low = middle + 1;
		else
			high = middle;
	}
	row_clear(&row);
	return low;
}
