#include "config.h"

#include <string.h>

#include "base/error.h"
#include "base/i18n.h"
#include "query/parse.h"

enum {
	NANOSECONDS = 1000000000,
	WORD_MAX = 40,
};

char *parse_tidy(const char *line)
{
	GString *tidy = g_string_new(NULL);
	bool space_due = false;

	while (*line) {
		const gunichar c = g_utf8_get_char_validated(line, -1);
		const char *next = g_unichar_validate(c) ? g_utf8_next_char(line) : line + 1;

		if (g_unichar_isspace(c)) {
			space_due = tidy->len;
		} else if (g_unichar_type(c) != G_UNICODE_FORMAT && c != '\032') {
			if (space_due)
				g_string_append_c(tidy, ' ');
			space_due = false;
			g_string_append_len(tidy, line, next - line);
		}
		line = next;
	}
	return g_string_free(tidy, FALSE);
}

char *parse_unquote(const char *text)
{
	static const char *const quotes[][2] = {
		{ "\"", "\"" },         { "'", "'" },           { "\u201c", "\u201d" },
		{ "\u2018", "\u2019" }, { "\u201e", "\u201c" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
		const size_t both = strlen(quotes[i][0]) + strlen(quotes[i][1]);

		if (strlen(text) >= both && g_str_has_prefix(text, quotes[i][0]) &&
		    g_str_has_suffix(text, quotes[i][1]))
			return g_strndup(text + strlen(quotes[i][0]), strlen(text) - both);
	}
	return g_strdup(text);
}

static bool add_digit(uint64_t *number, unsigned base, int digit)
{
	return digit >= 0 && !__builtin_mul_overflow(*number, base, number) &&
	       !__builtin_add_overflow(*number, (unsigned)digit, number);
}

bool parse_count(const char *text, uint64_t *out)
{
	*out = 0;
	if (!g_ascii_isdigit(*text))
		return false;
	for (; *text; text++) {
		const bool starts_group =
			strchr(",_'", *text) && strspn(text + 1, "0123456789") == 3;

		if (!starts_group && !add_digit(out, 10, g_ascii_digit_value(*text)))
			return false;
	}
	return true;
}

bool parse_hex(const char *text, uint64_t *out)
{
	if (!g_ascii_strncasecmp(text, "0x", 2))
		text += 2;
	*out = 0;
	if (!*text)
		return false;
	for (; *text; text++)
		if (!add_digit(out, 16, g_ascii_xdigit_value(*text)))
			return false;
	return true;
}

/* Reads digits with an optional fraction as billionths. */
static bool take_decimal(const char **text, uint64_t *whole, uint64_t *billionths, size_t *decimals)
{
	const char *at = *text;
	size_t digits = 0;

	*whole = *billionths = *decimals = 0;
	for (; g_ascii_isdigit(*at); at++, digits++)
		if (!add_digit(whole, 10, *at - '0'))
			return false;
	if (*at == '.' || *at == ',') {
		uint64_t weight = NANOSECONDS;

		for (at++; g_ascii_isdigit(*at); at++, ++*decimals)
			*billionths += (*at - '0') * (weight /= 10);
	}
	*text = at;
	return digits + *decimals;
}

static uint64_t unit_in_nanoseconds(const char *unit)
{
	static const struct {
		const char *name;
		uint64_t nanoseconds;
	} units[] = {
		{ "", NANOSECONDS },
		{ ":", NANOSECONDS },
		{ "%", NANOSECONDS },
		{ "s", NANOSECONDS },
		{ "sec", NANOSECONDS },
		{ "ms", 1000000 },
		{ "us", 1000 },
		{ "\u00b5s", 1000 },
		{ "\u03bcs", 1000 },
		{ "ns", 1 },
		{ "min", 60ULL * NANOSECONDS },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (!g_ascii_strcasecmp(unit, units[i].name))
			return units[i].nanoseconds;
	return 0;
}

bool parse_time(const char *text, struct typed_time *out, GError **error)
{
	const char *at = text + (*text == '+' || *text == '-');
	const char *comma = strchr(at, ',');
	uint64_t whole, billionths;
	size_t decimals;
	const bool is_number = take_decimal(&at, &whole, &billionths, &decimals);
	const char *unit_name = at + (*at == ' ');
	const uint64_t unit = unit_in_nanoseconds(unit_name);
	const bool is_bare = !*unit_name || *unit_name == ':';

	if (!is_number || !unit || whole >= UINT64_MAX / unit - 1 ||
	    (*unit_name == '%' && !g_ascii_isdigit(*text)))
		return fail(error, ERROR_USAGE,
			    _("\"%s\" is no time; type one as perf prints it (616.445263), from "
			      "the start "
			      "(+20ms), from the end (-1.5s) or as a share (50%%)"),
			    text);
	if (comma && decimals == 3 && whole)
		return fail(error, ERROR_USAGE,
			    _("in \"%s\" the comma may mark decimals or thousands; use a point, or "
			      "none"),
			    text);

	out->amount = whole * unit + (unit >= NANOSECONDS ? billionths * (unit / NANOSECONDS)
							  : billionths * unit / NANOSECONDS);
	if (*unit_name == '%')
		out->base = TIME_SHARE;
	else if (*text == '-')
		out->base = TIME_FROM_END;
	else
		out->base = *text == '+' ? TIME_FROM_START : TIME_ABSOLUTE;
	if (out->base == TIME_ABSOLUTE && is_bare && decimals == 6)
		out->amount += 999;
	return true;
}

/* The edits that turn one word into the other, where swapping two neighbours is one. */
static unsigned distance(const char *a, const char *b)
{
	const size_t a_length = MIN(strlen(a), WORD_MAX);
	const size_t b_length = MIN(strlen(b), WORD_MAX);
	unsigned edits[WORD_MAX + 1][WORD_MAX + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (!i || !j) {
				edits[i][j] = i + j;
				continue;
			}
			edits[i][j] = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
					  edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) !=
								 g_ascii_tolower(b[j - 1])));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
		}
	}
	return edits[a_length][b_length];
}

const char *parse_nearest(const char *text, const char *const *words)
{
	const char *nearest = NULL;
	unsigned least = 2 * (2 + MIN(strlen(text), WORD_MAX) / 3);

	for (; *text && *words; words++) {
		const bool is_start =
			g_str_has_prefix(*words, text) || g_str_has_prefix(text, *words);
		/*
		 * In half edits: cutting a word short counts for more than one slip, less than two.
		 */
		const unsigned edits = MIN(2 * distance(text, *words), is_start ? 3 : UINT_MAX);

		if (edits < least) {
			least = edits;
			nearest = *words;
		}
	}
	return nearest;
}

int parse_word(const char *text, const char *const *words, GError **error)
{
	for (int i = 0; words[i]; i++)
		if (!g_ascii_strcasecmp(text, words[i]))
			return i;
	if (!error)
		return -1;

	g_autofree char *choices = g_strjoinv(", ", (char **)words);
	const char *nearest = parse_nearest(text, words);

	if (nearest)
		fail(error, ERROR_USAGE, _("\"%s\" is none of: %s; did you mean \"%s\"?"), text,
		     choices, nearest);
	else if (*text)
		fail(error, ERROR_USAGE, _("\"%s\" is none of: %s"), text, choices);
	else
		fail(error, ERROR_USAGE, _("give one of: %s"), choices);
	return -1;
}
