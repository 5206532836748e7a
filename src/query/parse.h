/* Reading what people type, and whatever mapview or perf printed and they typed back. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A copy with plain, single spaces, none at the ends, and no invisible characters. */
char *parse_tidy(const char *line);

/* A copy without the quotes around it, if it has any. */
char *parse_unquote(const char *text);

/* "1204", "1,204". */
bool parse_count(const char *text, uint64_t *out);

/* With or without "0x", in either case. */
bool parse_hex(const char *text, uint64_t *out);

enum time_base {
	TIME_ABSOLUTE,
	TIME_FROM_START, /* "+20ms" */
	TIME_FROM_END,   /* "-1.5s" */
	TIME_SHARE,      /* "50%": the amount is in billionths of a percent */
};

struct typed_time {
	enum time_base base;
	uint64_t amount; /* nanoseconds */
};

/* perf cuts times to microseconds, so six decimals stand for the end of that microsecond. */
bool parse_time(const char *text, struct typed_time *out, GError **error);

/* The index of @text among @words, which end in NULL, in any case. Else -1, and the error helps. */
int parse_word(const char *text, const char *const *words, GError **error);

/* The one of @words that @text is most likely a slip for; NULL if none is near. */
const char *parse_nearest(const char *text, const char *const *words);
