/* What a live command has printed, a row for each line. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "query/reports/reports.h"
#include "ui/browser/state.h"
#include "ui/browser/views.h"

enum {
	TAB_WIDTH = 8,
	LINE_BYTES_MAX = 4096,
};

struct output_report {
	struct report report;
	GBytes *bytes;
	GArray *starts; /* of size_t: where each line starts, and then where the last one ends */
};

struct output_view {
	struct view view;
	bool scrolled_back; /* else the selection keeps to the last line */
};

/* The length of the colour or cursor sequence at @at, if there is one. */
static size_t sequence_length(const char *at, const char *end)
{
	const char *last = at + 2;

	if (end - at < 3 || at[0] != '\033' || at[1] != '[')
		return 0;
	while (last < end && *last >= ' ' && *last < '@')
		last++;
	return MIN(last + 1, end) - at;
}

/* Tabs, colours and a return to the line's start are common, and would be noise if escaped. */
static void fill(struct report *report, size_t index, struct row *row)
{
	const struct output_report *output = (struct output_report *)report;
	const char *text = g_bytes_get_data(output->bytes, NULL);
	const char *at = text + g_array_index(output->starts, size_t, index);
	const char *end = text + g_array_index(output->starts, size_t, index + 1);
	g_autoptr(GString) line = g_string_new(NULL);

	while (end > at && (end[-1] == '\n' || end[-1] == '\r'))
		end--;
	for (; at < end; at += MAX(sequence_length(at, end), 1)) {
		if (*at == '\r')
			g_string_truncate(line, 0);
		else if (*at == '\t')
			g_string_append_printf(line, "%*s",
					       (int)(TAB_WIDTH - line->len % TAB_WIDTH), "");
		else if (*at && !sequence_length(at, end))
			g_string_append_c(line, *at);
	}
	row->cells[0] = cell_text(g_string_chunk_insert(row->strings, line->str));
}

static void release_report(struct report *report)
{
	struct output_report *output = (struct output_report *)report;

	g_bytes_unref(output->bytes);
	g_array_unref(output->starts);
}

static struct report *load(struct view *view, GError **error G_GNUC_UNUSED)
{
	static const struct column columns[] = { { "line", "" } };
	static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill,
						 .clear = release_report };
	struct output_report *output = report_new(&type, sizeof(*output));
	size_t size;
	size_t start = 0;

	output->bytes = capture_command_output(view->browser->live.capture);
	output->starts = g_array_new(FALSE, FALSE, sizeof(size_t));
	g_array_append_val(output->starts, start);
	for (const char *text = g_bytes_get_data(output->bytes, &size); start < size;) {
		const size_t most = MIN(size - start, LINE_BYTES_MAX);
		const char *newline = memchr(text + start, '\n', most);

		start = newline ? (size_t)(newline + 1 - text) : start + most;
		g_array_append_val(output->starts, start);
	}
	output->report.row_count = output->starts->len - 1;
	output->report.title = g_strdup(_("Output of the command"));
	if (!size)
		output->report.note = g_strdup(_("It has printed nothing."));
	return &output->report;
}

static void follow(struct view *view)
{
	if (!((struct output_view *)view)->scrolled_back)
		listing_move(&view->listing, listing_count(&view->listing));
}

static void picked(struct view *view)
{
	((struct output_view *)view)->scrolled_back =
		view->listing.selected + 1 < listing_count(&view->listing);
}

struct view *output_view_new(struct browser *browser)
{
	static const struct hint hints[] = {
		{ "scroll bottom", .label = N_("keep up") },
		{ "search", .label = N_("search") },
		{ "narrow", .label = N_("only") },
		{ "across left", N_("scroll"), "across right" },
		{ "save", .label = N_("save") },
		{ 0 },
	};
	static const struct view_type type = { hints, load, .follow = follow, .picked = picked };
	struct view *view = view_new(browser, &type, sizeof(struct output_view), NULL);

	view->depends = ON_OUTPUT;
	return view;
}
