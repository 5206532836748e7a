/*
 * Drawing UTF-8 on one line of the screen, clipped at both ends. Nothing else writes to the screen,
 * and this lets no control code through. Where the locale lacks a drawing character, it draws an
 * ASCII one of the same width.
 */
#pragma once

#include "ui/browser/theme.h"

struct rect {
	int x;
	int y;
	int width;
	int height;
};

struct pen {
	int x; /* may lie outside the edges */
	int y;
	int left;
	int right;         /* just past the last column */
	attr_t forced;     /* if set, the style of everything */
	const char *match; /* if set, stands out wherever it is drawn */
};

bool rect_holds(struct rect area, int x, int y);

/* Takes up to @height lines off the top of @area, or off its bottom if negative. */
struct rect rect_cut(struct rect *area, int height);

/* At the start of @line of @area. If there is no such line the pen draws nothing. */
struct pen pen_at(struct rect area, int line);

/* A pen for the next @width columns, which @pen then skips. */
struct pen pen_take(struct pen *pen, int width);

static inline int pen_room(const struct pen *pen)
{
	return pen->right - pen->x;
}

void pen_text(struct pen *pen, attr_t style, const char *text);
void pen_format(struct pen *pen, attr_t style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Repeats @glyph, which is one column wide. */
void pen_repeat(struct pen *pen, attr_t style, const char *glyph, int count);

/* At most @width columns of @text, and an ellipsis for what is left out: folders go first. */
void pen_fit(struct pen *pen, attr_t style, const char *text, int width);

/* Whether nothing has been drawn between its edges. */
bool pen_is_blank(struct pen pen);

/* The columns that pen_text() takes. */
int pen_width(const char *text);

/* Breaks @text at spaces into lines of at most @width columns; at least one. Of strings. */
GPtrArray *pen_wrap(const char *text, int width);

/* Wraps @text into @area; an ellipsis ends its last line if that is not enough. */
void draw_prose(struct rect area, attr_t style, const char *text);

/* Whether the locale has this character. */
bool pen_can_draw(gunichar character);

/* A block that is @value/@most of a line high; blank only for 0. */
const char *pen_level(uint64_t value, uint64_t most);
