#include "config.h"

#include <inttypes.h>
#include <string.h>

#include "base/i18n.h"
#include "query/describe.h"
#include "ui/browser/fixup_picture.h"
#include "ui/browser/words.h"

enum {
	VICTIMS_MAX = 8,
	VICTIM_WIDTH = 22,
	EDGES_MAX = 2 * VICTIMS_MAX + 2,
};

/* The addresses at which something starts or ends, and the column of each. */
struct scale {
	uint64_t edges[EDGES_MAX];
	int columns[EDGES_MAX];
	int count;
};

struct picture {
	struct model *model;
	struct piece change;
	struct piece victims[VICTIMS_MAX]; /* one with no map stands for @folded of them */
	int victim_count;
	unsigned folded;
	struct scale scale;
};

/* The name comes first, and the rest if there is room. */
static void draw_bar(struct pen pen, attr_t style, const char *name, const char *offset,
		     const char *rest)
{
	const int width = pen_room(&pen);
	g_autofree char *whole = g_strconcat(name, offset, rest, NULL);
	const bool padded = pen_width(name) + pen_width(offset) + 3 <= width;
	struct pen inside;

	pen_text(&pen, style, width > 1 ? "[" : "|");
	inside = pen_take(&pen, width - 2);
	pen_repeat(&inside, style, " ", padded);
	if (pen_width(whole) <= pen_room(&inside)) {
		pen_text(&inside, style, whole);
	} else {
		const bool with_offset = pen_width(offset) + 4 <= pen_room(&inside);

		pen_fit(&inside, style, name, pen_room(&inside) - with_offset * pen_width(offset));
		pen_text(&inside, style, with_offset ? offset : "");
	}
	pen_repeat(&inside, style, " ", pen_room(&inside));
	pen_text(&pen, style, "]");
}

void draw_piece(const struct model *model, struct pen pen, const struct piece *piece)
{
	const struct map *map = model_map(model, piece->map);
	const bool has_offset = model_file(model, map->file)->kind == FILE_REGULAR;
	g_autofree char *offset =
		has_offset ? g_strdup_printf(" +%" PRIx64, model_piece_offset(model, piece)) : NULL;
	g_autofree char *rest = g_strdup_printf(" %s %s", describe_perms(map->perms),
						size_text(piece->end - piece->start).text);

	draw_bar(pen, theme_block(model, piece->map), short_name_text(model, piece->map).text,
		 offset ?: "", rest);
}

static void add_edge(struct scale *scale, uint64_t address)
{
	int at = 0;

	while (at < scale->count && scale->edges[at] < address)
		at++;
	if (at < scale->count && scale->edges[at] == address)
		return;
	memmove(&scale->edges[at + 1], &scale->edges[at], (scale->count++ - at) * sizeof(address));
	scale->edges[at] = address;
}

/* By the logarithm: a page stays readable beside a gigabyte, and still looks the smaller. */
static int stretch_weight(const struct scale *scale, int stretch)
{
	return 8 + g_bit_storage((scale->edges[stretch + 1] - scale->edges[stretch]) >> 12);
}

static void place_edges(struct scale *scale, int width)
{
	int total = 0;
	int passed = 0;

	for (int i = 0; i + 1 < scale->count; i++)
		total += stretch_weight(scale, i);
	for (int i = 0; i + 1 < scale->count; i++) {
		passed += stretch_weight(scale, i);
		scale->columns[i + 1] = width * passed / MAX(total, 1);
	}
}

static int column_of(const struct scale *scale, uint64_t address)
{
	int at = 0;

	while (at + 1 < scale->count && scale->edges[at] != address)
		at++;
	return scale->columns[at];
}

static struct pen pen_over(const struct picture *picture, struct pen line,
			   const struct piece *piece)
{
	const int start = column_of(&picture->scale, piece->start);

	line.x += start;
	return pen_take(&line, column_of(&picture->scale, piece->end) - start);
}

/* If there are too many, those in the middle are drawn as one. */
static void choose_victims(struct picture *picture, const GArray *fixups, int width)
{
	const guint room = CLAMP(width / VICTIM_WIDTH, 3, VICTIMS_MAX);
	const struct fixup *all = (const struct fixup *)fixups->data;
	const guint count = fixups->len;

	for (guint i = 0; i < MIN(count, room); i++)
		picture->victims[picture->victim_count++] = all[i].victim;
	if (count > room) {
		picture->folded = count - room + 1;
		picture->victims[room - 2] =
			(struct piece){ all[room - 2].victim.start, all[count - 2].victim.end, 0 };
		picture->victims[room - 1] = all[count - 1].victim;
	}
}

static void draw_nothing(struct pen pen, const char *label)
{
	const int margin = (pen_room(&pen) - pen_width(label) - 2) / 2;

	if (*label && margin >= 0) {
		pen_repeat(&pen, theme(ROLE_RULE), "·", margin);
		pen_format(&pen, theme(ROLE_FAINT), " %s ", label);
	}
	pen_repeat(&pen, theme(ROLE_RULE), "·", pen_room(&pen));
}

static void draw_before(const struct picture *picture, struct pen line)
{
	draw_nothing(line, picture->victim_count ? "" : _("nothing"));
	for (int i = 0; i < picture->victim_count; i++) {
		const struct piece *victim = &picture->victims[i];
		g_autofree char *more =
			g_strdup_printf(ngettext("%s more map", "%s more maps", picture->folded),
					text_count(picture->folded).text);

		if (victim->map)
			draw_piece(picture->model, pen_over(picture, line, victim), victim);
		else
			draw_bar(pen_over(picture, line, victim), theme(ROLE_PLAIN), more, "", "");
	}
}

static void draw_after(const struct picture *picture, struct pen line)
{
	const struct piece *change = &picture->change;

	if (picture->victim_count) {
		const struct piece *first = &picture->victims[0];
		const struct piece *last = &picture->victims[picture->victim_count - 1];
		const struct piece below = { first->start, change->start, first->map };
		const struct piece above = { change->end, last->end, last->map };

		if (below.start < below.end)
			draw_piece(picture->model, pen_over(picture, line, &below), &below);
		if (above.start < above.end)
			draw_piece(picture->model, pen_over(picture, line, &above), &above);
	}
	if (map_is_hole(model_map(picture->model, change->map)))
		draw_nothing(pen_over(picture, line, change), _("unmapped"));
	else
		draw_piece(picture->model, pen_over(picture, line, change), change);
}

/* @taken has a byte for each column. An address that would touch another is left out. */
static void label_edge(const struct scale *scale, struct pen line, char *taken, uint64_t address,
		       enum role role)
{
	const int width = pen_room(&line);
	const int column = column_of(scale, address);
	g_autofree char *digits = g_strdup_printf("%" PRIx64, address);
	const int length = strlen(digits) + 1;
	const bool leftwards = column + length > width;
	const int start = leftwards ? column - length : column;

	if (start < 0 || memchr(taken + start, true, length))
		return;
	memset(taken + start, true, MIN(length + 1, width - start));
	line.x += start;
	pen_format(&line, theme(role), leftwards ? "%s┘" : "└%s", digits);
}

static void draw_addresses(const struct picture *picture, struct pen line)
{
	const struct scale *scale = &picture->scale;
	g_autofree char *taken = g_malloc0(pen_room(&line));

	label_edge(scale, line, taken, picture->change.start, ROLE_PLAIN);
	label_edge(scale, line, taken, picture->change.end, ROLE_PLAIN);
	for (int i = 0; i < scale->count; i++)
		label_edge(scale, line, taken, scale->edges[i], ROLE_FAINT);
}

void fixup_picture_draw(struct model *model, struct rect area, map_id change)
{
	const struct map *map = model_map(model, change);
	const char *const labels[] = { C_("in time", "before"), C_("in time", "after") };
	const int margin = MAX(pen_width(labels[0]), pen_width(labels[1])) + 2;
	struct picture picture = { .model = model, .change = { map->start, map->end, change } };
	g_autoptr(GArray) fixups = g_array_new(FALSE, FALSE, sizeof(struct fixup));
	struct pen before = pen_at(area, 0);
	struct pen after = pen_at(area, 1);

	pen_text(&before, theme(ROLE_FAINT), labels[0]);
	pen_text(&after, theme(ROLE_FAINT), labels[1]);
	area.x += margin;
	area.width -= margin;
	if (area.width <= 0)
		return;
	model_fixups(model, change, fixups);
	choose_victims(&picture, fixups, area.width);
	add_edge(&picture.scale, picture.change.start);
	add_edge(&picture.scale, picture.change.end);
	for (int i = 0; i < picture.victim_count; i++) {
		add_edge(&picture.scale, picture.victims[i].start);
		add_edge(&picture.scale, picture.victims[i].end);
	}
	place_edges(&picture.scale, area.width);
	draw_before(&picture, pen_at(area, 0));
	draw_after(&picture, pen_at(area, 1));
	draw_addresses(&picture, pen_at(area, 2));
}
