#include "config.h"

#include <event-parse.h>
#include <stdio.h>

#include "perfdata/bounds.h"
#include "perfdata/tracing.h"

static bool skip_marker(struct cursor *cur, const char *marker, size_t size)
{
	const struct cursor found = cursor_take(cur, size);

	return !found.overrun && !memcmp(found.at, marker, size);
}

static struct span take_file(struct cursor *cur)
{
	const uint64_t size = cursor_u64(cur);

	return cursor_text(cur, size);
}

/* Only the event's own numbers: no arrays, and not the fields that all events have. */
static void append_fields(GString *out, const char *format)
{
	g_autoptr(GRegex) field = g_regex_new("^\\tfield:[^;[\\n]* (?!common_)([A-Za-z0-9_]++);"
					      "\\t(offset:[0-9]{1,5};\\tsize:[1248];)",
					      G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(field, format, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *line =
			g_match_info_expand_references(match, "\tfield:long \\1;\t\\2\n", NULL);

		g_string_append(out, line);
	}
}

/* libtraceevent trusts its input, so it gets a format of our own making with the same fields. */
static void add_format(struct tep_handle *formats, const char *system, struct span recorded)
{
	g_autofree char *format = g_strndup(recorded.text, recorded.length);
	g_autoptr(GString) text = g_string_new(NULL);
	char name[256];
	char id[10];

	if (tep_get_events_count(formats) >= LIMIT_ATTRS ||
	    sscanf(format, "name: %255[A-Za-z0-9_] ID: %9[0-9]", name, id) != 2)
		return;
	g_string_printf(
		text,
		"name: %s\nID: %s\nformat:\n\tfield:short common_type;\toffset:0;\tsize:2;\n\n",
		name, id);
	append_fields(text, format);
	g_string_append(text, "\nprint fmt: \"\"\n");
	tep_parse_event(formats, text->str, text->len, system);
}

static void add_system(struct cursor *cur, struct tep_handle *formats, struct span name)
{
	g_autofree char *system = g_strndup(name.text, name.length);

	for (uint32_t left = cursor_u32(cur); left && !cur->overrun; left--)
		add_format(formats, system, take_file(cur));
}

bool tracing_parse(struct cursor cur, struct tep_handle *formats)
{
	static const char magic[] = "\027\010\104tracing";

	if (!skip_marker(&cur, magic, sizeof magic - 1))
		return false;
	cursor_string(&cur); /* the version */

	const bool big_endian = cursor_u8(&cur);

	cur.swapped = big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(formats, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(formats, cursor_u8(&cur));
	tep_set_page_size(formats, (int)cursor_u32(&cur));

	if (!skip_marker(&cur, "header_page", sizeof "header_page"))
		return false;
	take_file(&cur);
	if (!skip_marker(&cur, "header_event", sizeof "header_event"))
		return false;
	take_file(&cur);

	add_system(&cur, formats, (struct span){ "ftrace", strlen("ftrace") });
	for (uint32_t left = cursor_u32(&cur); left && !cur.overrun; left--)
		add_system(&cur, formats, cursor_string(&cur));
	return !cur.overrun;
}

bool tracing_read_field(struct tep_format_field *field, struct cursor raw, uint64_t *out)
{
	unsigned long long value = 0;
	const bool is_read =
		!cursor_slice(raw, (unsigned)field->offset, (unsigned)field->size).overrun &&
		!tep_read_number_field(field, raw.at, &value);

	*out = value;
	return is_read;
}
