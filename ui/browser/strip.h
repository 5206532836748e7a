/* A line of phrases, such as the header, that drops the least important until it fits. */
#pragma once

#include "ui/browser/pen.h"

enum {
	STRIP_MAX = 20,
};

struct phrase {
	char *lead; /* such as a key, in a style of its own; may be NULL */
	char *text;
	attr_t style;
	int spare;        /* columns kept free after it */
	int priority;     /* up to STRIP_MAX; the lowest goes first, and of equals the last */
	bool on_right;    /* it and those after it */
	struct rect area; /* where it was drawn; empty if it was dropped */
};

struct strip {
	struct phrase phrases[STRIP_MAX];
	int count;
};

/* Takes over @text. */
struct phrase *strip_add(struct strip *strip, int priority, attr_t style, char *text);

/* Phrases are @widest_gap apart, or closer, down to @narrowest_gap, before any is dropped. */
void strip_draw(struct strip *strip, struct pen pen, int narrowest_gap, int widest_gap);

void strip_clear(struct strip *strip);
