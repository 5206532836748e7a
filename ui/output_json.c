#include "config.h"

#include <json.h>

#include "base/text.h"
#include "query/describe.h"
#include "ui/output.h"
#include "ui/stream.h"

/* One object serves every row: a value is set in place while its type stays the same. */
struct line {
	const struct report_type *type;
	struct json_object *object;
	struct json_object *values[REPORT_COLUMNS_MAX];
	GString *text;
};

static enum json_type type_of(const struct cell *cell)
{
	switch (cell->type) {
	case CELL_ID:
	case CELL_COUNT:
	case CELL_EVENT:
		return json_type_int;
	case CELL_SHARE:
		return json_type_double;
	case CELL_FLAG:
		return json_type_boolean;
	case CELL_NULL:
		return json_type_null;
	case CELL_JSON:
		return json_type_object;
	default:
		return json_type_string;
	}
}

static struct json_object *new_value(const struct cell *cell)
{
	char number[G_ASCII_DTOSTR_BUF_SIZE];

	switch (type_of(cell)) {
	case json_type_int:
		return json_object_new_int(0);
	case json_type_double:
		g_ascii_formatd(number, sizeof number, "%.2f", (double)cell->value / 100);
		return json_object_new_double_s((double)cell->value / 100, number);
	case json_type_boolean:
		return json_object_new_boolean(false);
	case json_type_string:
		return json_object_new_string("");
	default:
		return cell->type == CELL_JSON ? json_object_get(cell->json) : NULL;
	}
}

static void set_string(struct json_object *value, const struct cell *cell, GString *text)
{
	g_string_truncate(text, 0);
	if (cell->type == CELL_ADDRESS) {
		text_append(text, "0x", 2);
		text_append_hex(text, cell->value);
	} else if (cell->type == CELL_TIME) {
		describe_time(text, cell->value);
	} else {
		text_append_for_json(text, cell->text);
	}
	json_object_set_string_len(value, text->str, (int)text->len);
}

static void set_value(struct line *line, unsigned index, const char *key, const struct cell *cell)
{
	struct json_object **value = &line->values[index];
	const enum json_type type = type_of(cell);
	/* json-c 0.16 loses a string's memory when it is set to "". */
	const bool is_empty = (cell->type == CELL_TEXT || cell->type == CELL_LINES) && !*cell->text;

	if (type != json_object_get_type(*value) || type == json_type_object ||
	    type == json_type_double || is_empty) {
		*value = new_value(cell);
		json_object_object_add(line->object, key, *value);
	}
	if (type == json_type_string && !is_empty)
		set_string(*value, cell, line->text);
	else if (cell->type == CELL_ID)
		json_object_set_int64(*value, (int64_t)cell->value);
	else if (type == json_type_int)
		json_object_set_uint64(*value, cell->value);
	else if (type == json_type_boolean)
		json_object_set_boolean(*value, cell->value != 0);
}

static void *line_new(const void *data)
{
	const struct report_type *type = data;
	struct line *line = g_new0(struct line, 1);

	line->type = type;
	line->object = json_object_new_object();
	line->text = g_string_new(NULL);
	for (unsigned i = 0; i < type->column_count; i++)
		if (type->columns[i].key)
			json_object_object_add(line->object, type->columns[i].key, NULL);
	return line;
}

static void line_free(void *state)
{
	struct line *line = state;

	json_object_put(line->object);
	g_string_free(line->text, TRUE);
	g_free(line);
}

static void append_line(GString *out, const struct cell *cells, void *state)
{
	struct line *line = state;
	const struct column *columns = line->type->columns;
	size_t length;

	for (unsigned i = 0; i < line->type->column_count; i++)
		if (columns[i].key)
			set_value(line, i, columns[i].key, &cells[i]);

	const char *json = json_object_to_json_string_length(
		line->object, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &length);

	text_append(out, json, length);
	text_append(out, "\n", 1);
}

bool output_json(struct report *report, FILE *stream, const struct progress *progress,
		 GError **error)
{
	const struct formatting formatting = {
		.audience = FOR_JSON,
		.data = report->type,
		.begin = line_new,
		.append = append_line,
		.end = line_free,
	};

	return stream_rows(report, &formatting, stream, progress, error);
}
