/* Names and paths are a stranger's bytes. This is the one place that makes them safe to show. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

/* Appends @raw as printable UTF-8: control codes and invalid bytes become \xNN. Idempotent. */
void text_append_escaped(GString *out, const char *raw);

/* The same as a new string. */
char *text_escape(const char *raw);

/* The terminal columns that printable UTF-8 @text takes. */
size_t text_width(const char *text);

/* What follows the last slash of @path. */
const char *text_basename(const char *path);

struct count_text {
	char text[sizeof "18,446,744,073,709,551,615"];
};

/* "1,204" in every locale, so that it can be typed back. */
struct count_text text_count(uint64_t count);
