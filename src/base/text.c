#include "config.h"

#include <stdbool.h>
#include <string.h>

#include "base/i18n.h"
#include "base/text.h"

static bool is_plain_ascii(char c)
{
	return c >= ' ' && c <= '~';
}

bool text_is_plain(const char *text, size_t length)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);
	uint64_t outside = 0;
	size_t at = 0;

	/* Eight bytes at a time: a top bit comes up for any below ' ' or above '~'. */
	for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
		memcpy(&word, text + at, sizeof word);
		outside |= (word - ' ' * ones) | (word + ones) | word;
	}
	for (; at < length; at++)
		outside |= is_plain_ascii(text[at]) ? 0 : 0x80;
	return !(outside & 0x80 * ones);
}

void text_append_hex(GString *out, uint64_t value)
{
	char text[16];
	char *start = text + sizeof text;

	do
		*--start = "0123456789abcdef"[value % 16];
	while (value /= 16);
	text_append(out, start, text + sizeof text - start);
}

static bool is_showable(gunichar c)
{
	if (!g_unichar_validate(c))
		return false;

	const GUnicodeType type = g_unichar_type(c);

	/* Format characters include those that reverse the direction of the text after them. */
	return type != G_UNICODE_CONTROL && type != G_UNICODE_FORMAT &&
	       type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

static void append_escaped(GString *out, const char *raw, char lowest_kept)
{
	const char *pending = raw;
	const size_t length = strlen(raw);
	const char *at = text_is_plain(raw, length) ? raw + length : raw;

	while (*at) {
		if (*at >= lowest_kept && *at <= '~') {
			at++;
		} else if (is_showable(g_utf8_get_char_validated(at, -1))) {
			at = g_utf8_next_char(at);
		} else {
			text_append(out, pending, at - pending);
			g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
			pending = ++at;
		}
	}
	text_append(out, pending, at - pending);
}

void text_append_escaped(GString *out, const char *raw)
{
	append_escaped(out, raw, ' ');
}

void text_append_for_json(GString *out, const char *raw)
{
	append_escaped(out, raw, '\1');
}

char *text_escape(const char *raw)
{
	GString *out = g_string_new(NULL);

	text_append_escaped(out, raw);
	return g_string_free(out, FALSE);
}

size_t text_width(const char *text)
{
	size_t width = 0;

	for (; is_plain_ascii(*text); text++)
		width++;
	for (; *text; text = g_utf8_next_char(text)) {
		const gunichar c = g_utf8_get_char(text);

		if (!g_unichar_iszerowidth(c))
			width += g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

const char *text_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

struct count_text text_count(uint64_t count)
{
	struct count_text out = { "" };
	char digits[sizeof out];
	char *start = digits + sizeof digits;
	/* TRANSLATORS: write 1000 if a comma would read as a decimal point. Counts are then not
	   grouped at all, since a point or a space could not be typed back. */
	const bool is_grouped = count >= 1000 && strchr(_("1,000"), ',');

	for (int written = 0; count || !written; written++, count /= 10) {
		if (is_grouped && written && written % 3 == 0)
			*--start = ',';
		*--start = (char)('0' + count % 10);
	}
	memcpy(out.text, start, digits + sizeof digits - start);
	return out;
}
