#include "config.h"

#include <event-parse.h>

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

static void add_format(struct tep_handle *formats, const char *system, struct span format)
{
	/* Only the fields matter. The rest is a small language, which strangers should not feed. */
	g_autoptr(GString) text = g_string_new_len(format.text, (gssize)format.length);
	const char *printing = strstr(text->str, "\nprint fmt:");

	if (!printing)
		return;
	g_string_truncate(text, printing - text->str);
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
