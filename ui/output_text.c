#include "config.h"

#include <sys/ioctl.h>

#include "base/i18n.h"
#include "base/text.h"
#include "query/advice.h"
#include "ui/output.h"
#include "ui/stream.h"

enum {
	/*
	 * Rows are streamed, so only these decide the widths; a wider cell later widens its column.
	 */
	MEASURED_ROWS = 2000,
	GAP = 2,
	/* One long name should not push every row's next column off the screen. */
	WIDTH_MAX = 64,
	PROSE_MIN = 30,
	FOLD_INDENT = 7,
};

struct layout {
	struct {
		unsigned column;
		size_t width;
		bool to_right;
	} shown[REPORT_COLUMNS_MAX];
	unsigned count;
	bool has_titles;
	size_t screen_width; /* SIZE_MAX if the stream is no terminal */
	bool wraps_last;
	const char *charset; /* NULL if there is nothing to convert */
	GString *cell;
};

static size_t terminal_width(FILE *stream)
{
	struct winsize size;

	return ioctl(fileno(stream), TIOCGWINSZ, &size) || !size.ws_col ? SIZE_MAX : size.ws_col;
}

static const char *title_of(const struct column *column)
{
	return *column->title ? _(column->title) : "";
}

/* A cell as it is shown, until the next one is. */
struct shown {
	const char *text;
	size_t length;
	size_t width;
};

static inline struct shown render(const struct layout *layout, const struct cell *cell)
{
	GString *buffer = layout->cell;

	if (cell->type == CELL_TEXT) {
		const size_t length = strlen(cell->text);

		if (text_is_plain(cell->text, length))
			return (struct shown){ cell->text, length, length };
	}
	buffer->len = 0;
	buffer->str[0] = '\0';
	cell_append(buffer, cell);
	return (struct shown){ buffer->str, buffer->len,
			       cell_is_number(cell) ? buffer->len : text_width(buffer->str) };
}

static void measure(struct report *report, struct layout *layout)
{
	const struct report_type *type = report->type;
	const size_t rows = MIN(report->row_count, MEASURED_ROWS);
	size_t widths[REPORT_COLUMNS_MAX] = { 0 };
	bool has_number[REPORT_COLUMNS_MAX] = { false };
	struct row row;

	row_init(&row, FOR_PEOPLE);
	/* The last row first: it has the longest event number. */
	for (size_t index = 0; index < rows; index++) {
		report_fetch(report, index ? index - 1 : report->row_count - 1, &row);
		for (unsigned i = 0; i < type->column_count; i++) {
			const size_t width =
				type->columns[i].title ? render(layout, &row.cells[i]).width : 0;

			widths[i] = MAX(widths[i], MIN(width, WIDTH_MAX));
			has_number[i] |= cell_is_number(&row.cells[i]);
		}
	}
	row_clear(&row);
	for (unsigned i = 0; i < type->column_count; i++) {
		if (!type->columns[i].title || (!widths[i] && rows == report->row_count))
			continue;

		const size_t title_width = text_width(title_of(&type->columns[i]));

		layout->has_titles |= title_width != 0;
		layout->shown[layout->count].column = i;
		layout->shown[layout->count].width = MAX(widths[i], title_width);
		layout->shown[layout->count++].to_right = has_number[i];
	}
}

static inline void append_spaces(GString *out, size_t count)
{
	static const char spaces[] = "                ";

	/* Always all of them, and some taken back: a copy of a fixed size needs no call. */
	for (size_t part; count; count -= part) {
		part = MIN(count, sizeof spaces - 1);
		text_append(out, spaces, sizeof spaces - 1);
		out->len -= sizeof spaces - 1 - part;
	}
	out->str[out->len] = '\0';
}

/* Breaks @text at spaces, to continue at @indent. */
static void append_prose(GString *out, const char *text, size_t indent, size_t screen_width)
{
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	size_t column = indent;

	for (char **word = words; *word; word++) {
		const size_t width = text_width(*word);

		if (word != words && column + 1 + width > screen_width) {
			g_string_append_c(out, '\n');
			append_spaces(out, column = indent);
		} else if (word != words) {
			append_spaces(out, 1);
			column++;
		}
		g_string_append(out, *word);
		column += width;
	}
}

/* A command line stays whole, so that it can be pasted. */
static bool is_prose(const struct layout *layout, unsigned index, const char *text)
{
	return layout->wraps_last && index == layout->count - 1 &&
	       strcmp(text, ADVICE_EXACT_RECORDING) != 0;
}

/* On a terminal, a cell that would run off the screen starts a new line. */
static void append_row(GString *out, struct layout *layout, const struct cell *cells)
{
	size_t column = 0; /* where the line stands */
	size_t start = 0;  /* where the next cell belongs */

	for (unsigned i = 0; i < layout->count; i++) {
		const struct shown cell = render(layout, &cells[layout->shown[i].column]);
		const size_t width = cell.width;
		const bool may_wrap = is_prose(layout, i, cell.text);
		size_t *room = &layout->shown[i].width;

		*room = MAX(*room, MIN(width, WIDTH_MAX));

		const size_t padding =
			layout->shown[i].to_right && width < *room ? *room - width : 0;
		size_t at = MAX(start + padding, column ? column + GAP : 0);

		if (cell.length) {
			if (at > FOLD_INDENT + padding &&
			    at + (may_wrap ? MIN(width, PROSE_MIN) : width) >
				    layout->screen_width) {
				text_append(out, "\n", 1);
				column = 0;
				start = FOLD_INDENT;
				at = start + padding;
			}
			append_spaces(out, at - column);
			column = at + width;
			if (may_wrap && column > layout->screen_width)
				append_prose(out, cell.text, at, layout->screen_width);
			else
				text_append(out, cell.text, cell.length);
		}
		start += *room + GAP;
	}
	text_append(out, "\n", 1);
}

static void append_titles(GString *out, const struct report *report, struct layout *layout)
{
	struct cell titles[REPORT_COLUMNS_MAX];

	for (unsigned i = 0; i < layout->count; i++) {
		const unsigned column = layout->shown[i].column;

		titles[column] = (struct cell){ .type = CELL_TEXT,
						.text = title_of(&report->type->columns[column]) };
	}
	append_row(out, layout, titles);
}

static void append_line(GString *out, const char *text, size_t screen_width)
{
	if (!text)
		return;

	g_autofree char *escaped = text_escape(text);

	append_prose(out, escaped, 0, screen_width);
	g_string_append_c(out, '\n');
}

/*
 * The C locale has no opinion, and gets UTF-8. Other character sets could take that for controls.
 */
static void convert_for_locale(GString *out, size_t from, const char *charset)
{
	if (!charset)
		return;

	g_autofree char *converted = g_convert_with_fallback(out->str + from, -1, charset, "UTF-8",
							     "?", NULL, NULL, NULL);

	g_string_truncate(out, from);
	g_string_append(out, converted ? converted : "?\n");
}

static void *copy_layout(const void *layout)
{
	struct layout *copy = g_memdup2(layout, sizeof *copy);

	copy->cell = g_string_new(NULL);
	return copy;
}

static void free_layout(void *state)
{
	g_string_free(((struct layout *)state)->cell, TRUE);
	g_free(state);
}

static void append_converted_row(GString *out, const struct cell *cells, void *state)
{
	struct layout *layout = state;
	const size_t start = out->len;

	append_row(out, layout, cells);
	convert_for_locale(out, start, layout->charset);
}

bool output_text(struct report *report, FILE *stream, const struct progress *progress,
		 GError **error)
{
	g_autoptr(GString) head = g_string_new(NULL);
	g_autoptr(GString) foot = g_string_new(NULL);
	g_autoptr(GString) cell = g_string_new(NULL);
	struct layout layout = { .screen_width = terminal_width(stream),
				 .wraps_last = report->type->wraps_last,
				 .cell = cell };
	const struct formatting formatting = {
		.audience = FOR_PEOPLE,
		.needs_every_row = true, /* a wide cell widens its column */
		.data = &layout,
		.begin = copy_layout,
		.append = append_converted_row,
		.end = free_layout,
	};

	if (g_get_charset(&layout.charset) || !strcmp(layout.charset, "ANSI_X3.4-1968"))
		layout.charset = NULL;
	measure(report, &layout);
	append_line(head, report->title, layout.screen_width);
	if (layout.has_titles)
		append_titles(head, report, &layout);
	convert_for_locale(head, 0, layout.charset);
	append_line(foot, report->note, layout.screen_width);
	convert_for_locale(foot, 0, layout.charset);
	return stream_write(head, stream, error) &&
	       stream_rows(report, &formatting, stream, progress, error) &&
	       stream_write(foot, stream, error);
}
