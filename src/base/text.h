/* Names and paths are a stranger's bytes. This is the one place that makes them safe to show. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Appends @raw as printable UTF-8: control codes and invalid bytes become \xNN. Idempotent. */
void text_append_escaped(GString *out, const char *raw);

/* The same as a new string. */
char *text_escape(const char *raw);

/* The same for a JSON string, which has escapes of its own for the control codes of ASCII. */
void text_append_for_json(GString *out, const char *raw);

/* Whether it is all printable ASCII, which needs no escape and takes a column a byte. */
bool text_is_plain(const char *text, size_t length);

/* Appends "7f2248044000". */
void text_append_hex(GString *out, uint64_t value);

/* The terminal columns that printable UTF-8 @text takes. */
size_t text_width(const char *text);

/* What follows the last slash of @path. */
const char *text_basename(const char *path);

struct count_text {
	char text[sizeof "18,446,744,073,709,551,615"];
};

/* "1,204", or "1204" in a language with a decimal comma. Either can be typed back. */
struct count_text text_count(uint64_t count);

/* g_string_append_len() without a call while there is room, for tables of millions of rows. */
static inline void text_append(GString *out, const char *text, size_t length)
{
	if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
		g_string_append_len(out, text, (gssize)length);
		return;
	}
	memcpy(out->str + out->len, text, length);
	out->len += length;
	out->str[out->len] = '\0';
}
