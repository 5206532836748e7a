#include "config.h"

#include "ui/browser/theme.h"

enum {
	OWN = -1, /* the terminal's own colour */
	INK = 16, /* black in every palette */
};

struct look {
	short foreground;
	short background;
	attr_t attributes;
};

#define TINT(colour)                                                                               \
	{                                                                                          \
		colour, OWN, A_NORMAL                                                              \
	}
#define BOLD(colour)                                                                               \
	{                                                                                          \
		colour, OWN, A_BOLD                                                                \
	}

static const struct {
	struct look rich;
	struct look basic;
	attr_t plain;
} roles[ROLE_COUNT] = {
	[ROLE_PLAIN] = { TINT(OWN), TINT(OWN), A_NORMAL },
	[ROLE_STRONG] = { BOLD(OWN), BOLD(OWN), A_BOLD },
	[ROLE_FAINT] = { TINT(244), { OWN, OWN, A_DIM }, A_DIM },
	[ROLE_HEADER] = { { 253, 24, A_NORMAL }, { COLOR_WHITE, COLOR_BLUE, A_NORMAL }, A_REVERSE },
	[ROLE_HEADER_STRONG] = { { 231, 24, A_BOLD },
				 { COLOR_WHITE, COLOR_BLUE, A_BOLD },
				 A_REVERSE | A_BOLD },
	[ROLE_HEADER_WARNING] = { { 221, 24, A_BOLD },
				  { COLOR_YELLOW, COLOR_BLUE, A_BOLD },
				  A_REVERSE | A_BOLD },
	[ROLE_RULE] = { TINT(242), { OWN, OWN, A_DIM }, A_DIM },
	[ROLE_ACCENT] = { BOLD(32), BOLD(COLOR_CYAN), A_BOLD },
	[ROLE_HEADING] = { BOLD(244), BOLD(OWN), A_BOLD },
	[ROLE_SELECTED] = { { INK, 117, A_NORMAL },
			    { COLOR_BLACK, COLOR_CYAN, A_NORMAL },
			    A_REVERSE },
	[ROLE_GRAPH] = { TINT(67), TINT(COLOR_CYAN), A_NORMAL },
	[ROLE_EVENT] = { TINT(67), TINT(COLOR_CYAN), A_NORMAL },
	[ROLE_WARNING] = { BOLD(166), BOLD(COLOR_RED), A_BOLD },
	[ROLE_ADDED] = { TINT(34), TINT(COLOR_GREEN), A_BOLD },
	[ROLE_REMOVED] = { TINT(167), TINT(COLOR_RED), A_DIM },
	[ROLE_KEPT] = { TINT(136), TINT(COLOR_MAGENTA), A_BOLD },
	[ROLE_MATCH] = { { INK, 221, A_NORMAL },
			 { COLOR_BLACK, COLOR_YELLOW, A_NORMAL },
			 A_UNDERLINE | A_BOLD },
	[ROLE_ANONYMOUS_BLOCK] = { { INK, 250, A_NORMAL },
				   { COLOR_BLACK, COLOR_WHITE, A_NORMAL },
				   A_NORMAL },
};

/* One hue, as text and as a background. */
struct hue {
	short text;
	short block;
};

static const struct hue rich_hues[] = {
	{ 33, 111 },  { 172, 215 }, { 35, 114 }, { 134, 183 }, { 37, 116 },
	{ 168, 211 }, { 100, 186 }, { 99, 147 }, { 137, 223 }, { 65, 151 },
};

static const struct hue basic_hues[] = {
	{ COLOR_CYAN, COLOR_CYAN },
	{ COLOR_GREEN, COLOR_GREEN },
	{ COLOR_MAGENTA, COLOR_MAGENTA },
	{ COLOR_RED, COLOR_YELLOW },
};

static struct {
	attr_t roles[ROLE_COUNT];
	attr_t texts[G_N_ELEMENTS(rich_hues)];
	attr_t blocks[G_N_ELEMENTS(rich_hues)];
	size_t hues; /* 0 without colour */
	short pairs;
} styles;

static attr_t make_style(struct look look)
{
	if (look.foreground == OWN && look.background == OWN)
		return look.attributes;
	init_pair(++styles.pairs, look.foreground, look.background);
	return COLOR_PAIR(styles.pairs) | look.attributes;
}

static bool start_colours(void)
{
	const char *refusal = g_getenv("NO_COLOR");

	return !(refusal && *refusal) && has_colors() && start_color() == OK &&
	       use_default_colors() == OK && COLORS >= 8;
}

void theme_init(void)
{
	if (!start_colours()) {
		for (size_t i = 0; i < ROLE_COUNT; i++)
			styles.roles[i] = roles[i].plain;
		return;
	}

	/* On a terminal with more, the numbers are red, green and blue, and not the palette's. */
	const bool rich = COLORS == 256;
	const struct hue *hues = rich ? rich_hues : basic_hues;

	for (size_t i = 0; i < ROLE_COUNT; i++)
		styles.roles[i] = make_style(rich ? roles[i].rich : roles[i].basic);
	styles.hues = rich ? G_N_ELEMENTS(rich_hues) : G_N_ELEMENTS(basic_hues);
	for (size_t i = 0; i < styles.hues; i++) {
		styles.texts[i] = make_style((struct look)TINT(hues[i].text));
		styles.blocks[i] =
			make_style((struct look){ rich ? INK : COLOR_BLACK, hues[i].block, 0 });
	}
}

attr_t theme(enum role role)
{
	return styles.roles[role];
}

attr_t theme_group(group_id group)
{
	return styles.hues ? styles.texts[group % styles.hues] : A_NORMAL;
}

/* 0 for memory that gets no colour of its own. */
static file_id coloured_file(const struct model *model, map_id map)
{
	const file_id file = model_map(model, map)->file;

	return styles.hues && model_file(model, file)->kind != FILE_ANONYMOUS ? file : 0;
}

attr_t theme_file(const struct model *model, map_id map)
{
	const file_id file = coloured_file(model, map);

	return file ? styles.texts[file % styles.hues] : A_NORMAL;
}

attr_t theme_block(const struct model *model, map_id map)
{
	const file_id file = coloured_file(model, map);

	return file ? styles.blocks[file % styles.hues] : theme(ROLE_ANONYMOUS_BLOCK);
}

bool theme_has_colour(void)
{
	return styles.hues;
}
