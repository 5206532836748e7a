#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "base/text.h"
#include "query/cell.h"
#include "query/describe.h"

GString *row_compose(struct row *row)
{
	return g_string_truncate(row->scratch, 0);
}

struct cell cell_composed(struct row *row)
{
	const GString *text = row->scratch;

	return cell_text(
		text->len ? g_string_chunk_insert_len(row->strings, text->str, (gssize)text->len)
			  : NULL);
}

struct cell cell_composed_lines(struct row *row)
{
	struct cell cell = cell_composed(row);

	if (cell.text)
		cell.type = CELL_LINES;
	return cell;
}

struct cell cell_printf(struct row *row, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return cell_text(g_string_chunk_insert(row->strings, text));
}

struct json_object *json_text(const char *raw)
{
	if (!raw)
		return NULL;

	g_autoptr(GString) text = g_string_new(NULL);

	text_append_for_json(text, raw);
	return json_object_new_string(text->str);
}

void cell_append(GString *out, const struct cell *cell)
{
	switch (cell->type) {
	case CELL_TEXT:
	case CELL_LINES:
		text_append_escaped(out, cell->text);
		break;
	case CELL_ID:
		if ((int64_t)cell->value < 0)
			g_string_append_c(out, '-');
		describe_number(out, (int64_t)cell->value < 0 ? -cell->value : cell->value);
		break;
	case CELL_COUNT:
		describe_count(out, cell->value);
		break;
	case CELL_EVENT:
		g_string_append_c(out, '#');
		describe_number(out, cell->value);
		break;
	case CELL_ADDRESS:
		text_append_hex(out, cell->value);
		break;
	case CELL_TIME:
		describe_time(out, cell->value);
		break;
	case CELL_SHARE:
		g_string_append_printf(out, "%u.%02u%%", (unsigned)(cell->value / 100),
				       (unsigned)(cell->value % 100));
		break;
	case CELL_FLAG:
		g_string_append(out, cell->value ? _("yes") : _("no"));
		break;
	case CELL_NULL:
	case CELL_JSON:
		break;
	}
}

bool cell_is_number(const struct cell *cell)
{
	return cell->type >= CELL_ID && cell->type <= CELL_SHARE;
}
