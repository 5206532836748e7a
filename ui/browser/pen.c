#include "config.h"

#include <string.h>
#include <wchar.h>

#include "ui/browser/pen.h"

enum {
	RUN_MAX = 128,
};

static const wchar_t *const ascii_stand_ins[] = {
	L"─-", L"━=", L"│|", L"├|", L"└`", L"┬+", L"┴+", L"╌~", L"·.", L"…*", L"▶>", L"▷>",
	L"▸+", L"▲^", L"▼v", L"◂<", L"←<", L"→>", L"↑^", L"↓v", L"●o", L"○o", L"◆*", L"•*",
	L"×x", L"╳x", L"█#", L"▇%", L"▆*", L"▅+", L"▄=", L"▃-", L"▂.", L"▁_", L"░.", L"µu",
	L"┊:", L"┼+", L"┌,", L"╶-", L"┘'", L"▏|", L"—-", L"–-", L"‘'", L"’'",
};

bool rect_holds(struct rect area, int x, int y)
{
	return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

struct rect rect_cut(struct rect *area, int height)
{
	struct rect part = *area;

	part.height = MIN(ABS(height), area->height);
	area->height -= part.height;
	if (height > 0)
		area->y += part.height;
	else
		part.y += area->height;
	return part;
}

struct pen pen_at(struct rect area, int line)
{
	const bool exists = line >= 0 && line < area.height;

	return (struct pen){
		.x = area.x,
		.y = exists ? area.y + line : -1,
		.left = area.x,
		.right = area.x + area.width,
	};
}

struct pen pen_take(struct pen *pen, int width)
{
	struct pen part = *pen;

	pen->x += MAX(width, 0);
	part.left = MAX(part.left, part.x);
	part.right = MIN(part.right, pen->x);
	return part;
}

bool pen_is_blank(struct pen pen)
{
	wchar_t seen[2];

	for (int x = pen.left; x < pen.right; x++)
		if (mvinnwstr(pen.y, x, seen, 1) != ERR && seen[0] != L' ')
			return false;
	return true;
}

bool pen_can_draw(gunichar character)
{
	return wcwidth(character) >= 0;
}

struct glyph {
	wchar_t character;
	int width;
};

static wchar_t stand_in(gunichar character)
{
	for (size_t i = 0; i < G_N_ELEMENTS(ascii_stand_ins); i++)
		if ((gunichar)ascii_stand_ins[i][0] == character)
			return ascii_stand_ins[i][1];
	return '?';
}

/* Reads one character, and steps @text past it. */
static struct glyph next_glyph(const char **text)
{
	if (g_ascii_isprint(**text))
		return (struct glyph){ *(*text)++, 1 };

	const gunichar character = g_utf8_get_char_validated(*text, -1);

	if (!g_unichar_validate(character)) {
		++*text;
		return (struct glyph){ '?', 1 };
	}
	*text = g_utf8_next_char(*text);
	if (!pen_can_draw(character))
		return (struct glyph){ stand_in(character), 1 };
	return (struct glyph){ character, wcwidth(character) };
}

int pen_width(const char *text)
{
	int width = 0;

	while (*text)
		width += next_glyph(&text).width;
	return width;
}

/* The end of the longest start of @text that takes at most @width columns. */
static const char *skip_columns(const char *text, int width)
{
	while (*text) {
		const char *next = text;

		width -= next_glyph(&next).width;
		if (width < 0)
			break;
		text = next;
	}
	return text;
}

static void draw_span(struct pen *pen, attr_t style, const char *text, const char *end)
{
	wchar_t run[RUN_MAX];
	int length = 0;
	bool drawing = false;

	attrset(style);
	while (text < end) {
		const struct glyph glyph = next_glyph(&text);
		const int x = pen->x;

		pen->x += glyph.width;
		/* A combining character goes wherever the one before it went. */
		if (glyph.width && (x < pen->left || pen->x > pen->right))
			drawing = false;
		else if (glyph.width && !drawing)
			drawing = move(pen->y, x) == OK;
		if (drawing)
			run[length++] = glyph.character;
		if (length == RUN_MAX) {
			addnwstr(run, length);
			length = 0;
		}
	}
	if (length)
		addnwstr(run, length);
}

static void draw_text(struct pen *pen, attr_t style, const char *text, const char *end)
{
	if (pen->forced)
		style = pen->forced;
	for (const char *found; pen->match && (found = strcasestr(text, pen->match));) {
		if (found >= end)
			break;
		draw_span(pen, style, text, found);
		text = MIN(found + strlen(pen->match), end);
		draw_span(pen, theme(ROLE_MATCH), found, text);
	}
	draw_span(pen, style, text, end);
}

void pen_text(struct pen *pen, attr_t style, const char *text)
{
	draw_text(pen, style, text, text + strlen(text));
}

void pen_format(struct pen *pen, attr_t style, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *text = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	pen_text(pen, style, text);
}

void pen_repeat(struct pen *pen, attr_t style, const char *glyph, int count)
{
	const struct pen part = pen_take(pen, count);
	const wchar_t characters[] = { next_glyph(&glyph).character, 0 };
	cchar_t cell;

	if (pen->forced)
		style = pen->forced;
	attrset(A_NORMAL);
	setcchar(&cell, characters, style & ~A_COLOR, PAIR_NUMBER(style), NULL);
	if (part.right > part.left)
		mvhline_set(part.y, part.left, &cell, part.right - part.left);
}

/* Leaves out the first folders of the first path in @text, to save @excess columns if it can. */
static char *without_folders(const char *text, int excess)
{
	const char *space = strstr(text, " /");
	const char *path = *text == '/' ? text : space ? space + 1 : NULL;
	const char *kept = path;
	int saved = 0;

	for (const char *at = path; at && *at && *at != ' ';) {
		saved += next_glyph(&at).width;
		if (*at != '/' || saved < 2)
			continue;
		kept = at;
		if (saved > excess)
			return g_strdup_printf("%.*s…%s", (int)(path - text), text, kept);
	}
	/* The name alone reads better than one that is cut at both ends. */
	return kept == path ? g_strdup(text)
			    : g_strdup_printf("%.*s%s", (int)(path - text), text, kept + 1);
}

void pen_fit(struct pen *pen, attr_t style, const char *text, int width)
{
	const int excess = pen_width(text) - width;
	g_autofree char *shorter = excess > 0 ? without_folders(text, excess) : NULL;

	if (!shorter || pen_width(shorter) <= width) {
		pen_text(pen, style, shorter ?: text);
	} else if (width > 0) {
		draw_text(pen, style, shorter, skip_columns(shorter, width - 1));
		pen_text(pen, style, "…");
	}
}

GPtrArray *pen_wrap(const char *text, int width)
{
	GPtrArray *wrapped = g_ptr_array_new_with_free_func(g_free);

	do {
		const char *end = skip_columns(text, MAX(width, 2));
		const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;

		if (space && space > text)
			end = space;
		g_ptr_array_add(wrapped, g_strndup(text, end - text));
		text = end + strspn(end, " ");
	} while (*text);
	return wrapped;
}

const char *pen_level(uint64_t value, uint64_t most)
{
	static const char *const levels[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	const size_t top = G_N_ELEMENTS(levels) - 1;

	return value ? levels[(size_t)((double)value / MAX(most, value) * top + 0.5)] : " ";
}

void draw_prose(struct rect area, attr_t style, const char *text)
{
	g_autoptr(GPtrArray) wrapped = pen_wrap(text, area.width);

	for (int line = 0; line < MIN((int)wrapped->len, area.height); line++) {
		const bool is_cut = line == area.height - 1 && (int)wrapped->len > area.height;
		struct pen pen = pen_at(area, line);

		pen_text(&pen, style, wrapped->pdata[line]);
		pen.x -= is_cut && !pen_room(&pen);
		pen_text(&pen, style, is_cut ? "…" : "");
		pen_repeat(&pen, A_NORMAL, " ", pen_room(&pen));
	}
}
