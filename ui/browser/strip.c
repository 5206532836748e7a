#include "config.h"

#include "ui/browser/strip.h"

struct phrase *strip_add(struct strip *strip, int priority, attr_t style, char *text)
{
	g_assert(strip->count < STRIP_MAX);

	struct phrase *phrase = &strip->phrases[strip->count++];

	*phrase = (struct phrase){ .style = style, .priority = priority };
	phrase->text = text;
	return phrase;
}

/* Of the phrases that remain, from number @first on. */
static int width_from(const struct strip *strip, int first, int gap)
{
	int width = -gap;

	for (int i = first; i < strip->count; i++)
		if (strip->phrases[i].area.width)
			width += gap + strip->phrases[i].area.width;
	return width;
}

static int phrase_width(const struct phrase *phrase)
{
	return pen_width(phrase->text) + phrase->spare +
	       (phrase->lead ? pen_width(phrase->lead) + 1 : 0);
}

/* Gives a width to those that fit, the most important first. That one is kept in any case. */
static void choose_phrases(struct strip *strip, int room, int gap)
{
	int used = -gap;

	for (int priority = STRIP_MAX; priority >= 0; priority--) {
		for (struct phrase *at = strip->phrases; at < strip->phrases + strip->count; at++) {
			if (at->priority == priority &&
			    (used < 0 || used + gap + phrase_width(at) <= room)) {
				at->area.width = phrase_width(at);
				used += gap + at->area.width;
			}
		}
	}
}

void strip_draw(struct strip *strip, struct pen pen, int narrowest_gap, int widest_gap)
{
	int gap = widest_gap;

	choose_phrases(strip, pen_room(&pen), narrowest_gap);
	while (gap > narrowest_gap && width_from(strip, 0, gap) > pen_room(&pen))
		gap--;

	const int margin = width_from(strip, 0, gap) + 2 <= pen_room(&pen);

	pen.x += margin;
	for (int i = 0; i < strip->count; i++) {
		struct phrase *phrase = &strip->phrases[i];

		if (!phrase->area.width)
			continue;
		if (phrase->on_right)
			pen.x = MAX(pen.x, pen.right - margin - width_from(strip, i, gap));
		phrase->area = (struct rect){ pen.x, pen.y, phrase->area.width, 1 };
		if (phrase->lead) {
			pen_text(&pen, theme(ROLE_ACCENT), phrase->lead);
			pen.x++;
		}
		pen_text(&pen, phrase->style, phrase->text);
		pen.x += phrase->spare + gap;
	}
}

void strip_clear(struct strip *strip)
{
	for (int i = 0; i < strip->count; i++) {
		g_free(strip->phrases[i].lead);
		g_free(strip->phrases[i].text);
	}
	strip->count = 0;
}
