#include "config.h"

#include <json.h>

#include "base/text.h"
#include "query/describe.h"
#include "ui/output.h"
#include "ui/stream.h"

/* One column. Most cells are as in the row before, so what json-c made of that one is kept. */
struct member {
	GString *json; /* the key, then the value */
	size_t key_length;
	struct cell cell;
	GString *text; /* the cell's */
};

struct line {
	const struct report_type *type;
	struct member members[REPORT_COLUMNS_MAX];
	/* These serve every value of their type. */
	struct json_object *integer;
	struct json_object *string;
	GString *scratch;
};

static void append_json(GString *out, struct json_object *value)
{
	size_t length;
	const char *json = json_object_to_json_string_length(
		value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &length);

	text_append(out, json, length);
}

static struct json_object *string_of(const struct line *line, const struct cell *cell)
{
	GString *text = g_string_truncate(line->scratch, 0);

	if (cell->type == CELL_ADDRESS) {
		text_append(text, "0x", 2);
		text_append_hex(text, cell->value);
	} else if (cell->type == CELL_TIME) {
		describe_time(text, cell->value);
	} else {
		text_append_for_json(text, cell->text);
	}
	/* json-c 0.16 loses a string's memory when it is set to "". */
	if (!text->len)
		return json_object_new_string("");
	json_object_set_string_len(line->string, text->str, (int)text->len);
	return json_object_get(line->string);
}

static struct json_object *share_of(const struct cell *cell)
{
	const double percent = (double)cell->value / 100;
	char number[G_ASCII_DTOSTR_BUF_SIZE];

	return json_object_new_double_s(percent,
					g_ascii_formatd(number, sizeof number, "%.2f", percent));
}

/* Gives a reference. */
static struct json_object *value_of(const struct line *line, const struct cell *cell)
{
	switch (cell->type) {
	case CELL_NULL:
		return NULL;
	case CELL_ID:
		json_object_set_int64(line->integer, (int64_t)cell->value);
		return json_object_get(line->integer);
	case CELL_COUNT:
	case CELL_EVENT:
		json_object_set_uint64(line->integer, cell->value);
		return json_object_get(line->integer);
	case CELL_SHARE:
		return share_of(cell);
	case CELL_FLAG:
		return json_object_new_boolean(cell->value != 0);
	case CELL_JSON:
		return json_object_get(cell->json);
	default:
		return string_of(line, cell);
	}
}

static bool is_unchanged(const struct member *member, const struct cell *cell)
{
	if (cell->type != member->cell.type || cell->type == CELL_JSON)
		return false;
	return cell_has_text(cell) ? !strcmp(cell->text, member->text->str)
				   : cell->value == member->cell.value;
}

static void set_value(const struct line *line, struct member *member, const struct cell *cell)
{
	struct json_object *value = value_of(line, cell);

	append_json(g_string_truncate(member->json, member->key_length), value);
	json_object_put(value);
	member->cell = *cell;
	if (cell_has_text(cell))
		text_append(g_string_truncate(member->text, 0), cell->text, strlen(cell->text));
}

static void *line_new(const void *data)
{
	struct line *line = g_new0(struct line, 1);
	const char *separator = "";

	line->type = data;
	line->integer = json_object_new_int(0);
	line->string = json_object_new_string("");
	line->scratch = g_string_new(NULL);
	for (unsigned i = 0; i < line->type->column_count; i++) {
		struct member *member = &line->members[i];

		if (!line->type->columns[i].key)
			continue;
		member->json = g_string_new(separator);
		member->text = g_string_new(NULL);
		json_object_set_string(line->string, line->type->columns[i].key);
		append_json(member->json, line->string);
		member->key_length = g_string_append_c(member->json, ':')->len;
		set_value(line, member, &(const struct cell){ .type = CELL_NULL });
		separator = ",";
	}
	return line;
}

static void line_free(void *state)
{
	struct line *line = state;

	for (unsigned i = 0; i < line->type->column_count; i++) {
		if (line->members[i].json) {
			g_string_free(line->members[i].json, TRUE);
			g_string_free(line->members[i].text, TRUE);
		}
	}
	json_object_put(line->integer);
	json_object_put(line->string);
	g_string_free(line->scratch, TRUE);
	g_free(line);
}

static void append_line(GString *out, const struct cell *cells, void *state)
{
	struct line *line = state;

	text_append(out, "{", 1);
	for (unsigned i = 0; i < line->type->column_count; i++) {
		struct member *member = &line->members[i];

		if (!member->json)
			continue;
		if (!is_unchanged(member, &cells[i]))
			set_value(line, member, &cells[i]);
		text_append(out, member->json->str, member->json->len);
	}
	text_append(out, "}\n", 2);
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
