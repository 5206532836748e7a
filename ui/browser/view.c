#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "query/command.h"
#include "query/filter.h"
#include "ui/browser/state.h"
#include "ui/browser/words.h"

enum {
	CHEAP_LOAD_US = 2000,
	/* Catching up with new events may take one part in this many of the time. */
	REFRESH_SHARE = 20,
	NOTE_LINES_MAX = 3,
};

void *view_new(struct browser *browser, const struct view_type *type, size_t size,
	       const char *command)
{
	struct view *view = g_malloc0(size);

	view->type = type;
	view->browser = browser;
	view->session = browser->session;
	view->command = g_strdup(command);
	view->outdated = true;
	listing_init(&view->listing);
	grid_init(&view->grid);
	return view;
}

void view_free(struct view *view)
{
	if (!view)
		return;
	listing_clear(&view->listing);
	grid_clear(&view->grid);
	if (view->type->clear)
		view->type->clear(view);
	g_free(view->command);
	g_free(view->failure);
	g_free(view->loaded.filter);
	g_free(view);
}

struct report *view_run_command(struct view *view, GError **error)
{
	struct report *report = NULL;

	return command_run(view->session, view->command, &report, error) ? report_as_table(report)
									 : NULL;
}

static bool same_place(struct place a, struct place b)
{
	return a.cursor == b.cursor && a.task == b.task;
}

static const char *current_filter(const struct view *view)
{
	const struct filter *filter = session_filter(view->session);

	return filter ? filter_text(filter) : NULL;
}

/* A number that rises whenever there is more to show. */
static uint64_t growth(const struct view *view)
{
	if (view->depends & ON_OUTPUT)
		return view->browser->live.state.output_bytes;
	return model_totals(view_model(view))->events + view->browser->loaded;
}

static bool is_stale(const struct view *view)
{
	return view->outdated || view->loaded.rules != model_rules(view_model(view)) ||
	       (view->depends & ON_PLACE &&
		!same_place(view->loaded.place, session_place(view->session))) ||
	       (view->depends & ON_SIZE &&
		(view->loaded.lines != LINES || view->loaded.columns != COLS)) ||
	       (view->depends & ON_FILTER && g_strcmp0(view->loaded.filter, current_filter(view)));
}

static void follow(struct view *view)
{
	view->followed = session_place(view->session);
	if (view->type->follow && view->listing.report)
		view->type->follow(view);
}

/* @report, which may be NULL, took since @started to make. */
static bool adopt(struct view *view, struct report *report, gint64 started, GError **error)
{
	const bool arranged =
		listing_set_report(&view->listing, report, session_progress(view->session), error);

	if (report && !view->loaded.time && view->type->opened)
		view->type->opened(view);
	view->outdated = false;
	view->loaded.place = session_place(view->session);
	view->loaded.rules = model_rules(view_model(view));
	view->loaded.growth = growth(view);
	view->loaded.lines = LINES;
	view->loaded.columns = COLS;
	g_free(view->loaded.filter);
	view->loaded.filter = g_strdup(current_filter(view));
	view->loaded.time = g_get_monotonic_time();
	view->loaded.cost = view->loaded.time - started;
	follow(view);
	return arranged;
}

static bool load(struct view *view, GError **error)
{
	const gint64 started = g_get_monotonic_time();
	GError *failure = NULL;
	struct report *report = view->type->load(view, &failure);

	g_free(view->failure);
	view->failure = report ? NULL : g_strdup(failure->message);
	if (!report)
		g_propagate_error(error, failure);
	return adopt(view, report, started, report ? error : NULL) && report;
}

bool view_is_cheap(const struct view *view)
{
	return view->loaded.cost < CHEAP_LOAD_US;
}

bool view_update(struct view *view, GError **error)
{
	if (is_stale(view) || (view->loaded.growth != growth(view) && view_is_cheap(view)))
		return load(view, error);
	if (!same_place(view->followed, session_place(view->session)))
		follow(view);
	return true;
}

gint64 view_refresh_due(const struct view *view)
{
	if (view->loaded.growth == growth(view))
		return -1;
	if (view->browser->loaded)
		return 0;
	return MAX(0,
		   view->loaded.time + view->loaded.cost * REFRESH_SHARE - g_get_monotonic_time());
}

void view_refresh(struct view *view)
{
	const gint64 started = g_get_monotonic_time();

	busy_begin(&view->browser->busy, BUSY_UNTIL_KEY);

	struct report *report = view->type->load(view, NULL);

	busy_begin(&view->browser->busy, BUSY_WITH_BAR);
	if (report || !view->browser->busy.gave_way)
		adopt(view, report, started, NULL);
}

void view_picked(struct view *view)
{
	if (view->type->picked && listing_count(&view->listing))
		view->type->picked(view);
}

const struct row *view_selected_row(struct view *view)
{
	return listing_fetch(&view->listing, view->listing.selected);
}

void draw_rule(struct pen pen, const char *title, const char *note, bool focused)
{
	const attr_t rule = theme(focused ? ROLE_GRAPH : ROLE_RULE);
	const char *stroke = focused ? "━" : "─";
	const int note_width = note && *note ? pen_width(note) + 3 : 0;
	const bool with_note =
		note_width && note_width + MIN(pen_width(title), 20) + 4 <= pen_room(&pen);
	struct pen left = pen_take(&pen, pen_room(&pen) - (with_note ? note_width : 0));

	pen_format(&left, rule, "%s ", stroke);
	pen_fit(&left, theme(focused ? ROLE_ACCENT : ROLE_STRONG), title, pen_room(&left) - 2);
	pen_text(&left, rule, " ");
	pen_repeat(&left, rule, stroke, pen_room(&left));
	if (with_note) {
		pen_format(&pen, theme(ROLE_FAINT), " %s ", note);
		pen_text(&pen, rule, stroke);
	}
}

static char *compose_title(const struct view *view)
{
	const struct report *report = view->listing.report;
	g_autofree char *own = view->type->title ? view->type->title(view) : NULL;
	g_autoptr(GString) title = g_string_new(own
							?: report && report->title ? report->title
										   : view->command);

	if (view->listing.narrowing) {
		g_autofree char *prefix =
			/* TRANSLATORS: comes before a view's title while only some rows are shown.
			 */
			g_strdup_printf(_("[only \"%s\"] "), view->listing.narrowing);

		g_string_prepend(title, prefix);
	}
	return text_escape(title->str);
}

/* "12/178", if not all of the listing is in sight, and arrows if not all of its width is. */
static char *compose_position(const struct view *view)
{
	const struct grid *grid = &view->grid;
	const size_t count = listing_count(&view->listing);
	GString *note = g_string_new(NULL);
	size_t lowest = count - 1;

	grid_row_at(grid, grid->body.y + grid->body.height - 1, &lowest);
	if (count && (grid->top || lowest + 1 < count))
		g_string_printf(note, "%s/%s", text_count(view->listing.selected + 1).text,
				text_count(count).text);
	if (grid->scrolled)
		g_string_append(note, grid->cut_right ? " ←→" : " ←");
	else if (grid->cut_right && view == view->browser->trail.view)
		g_string_append(note, " →");
	return g_strchug(g_string_free(note, FALSE));
}

/* Draws at the top of @area if it has no rows, and else takes lines off its bottom. */
static void draw_note(const char *note, struct rect *area, bool has_rows)
{
	const int width = area->width - GUTTER_WIDTH - 1;
	g_autofree char *escaped = text_escape(note);
	g_autoptr(GPtrArray) wrapped = pen_wrap(escaped, width);
	const int room = MIN(NOTE_LINES_MAX, area->height / 6);
	const struct rect lines = has_rows ? rect_cut(area, -MIN((int)wrapped->len, room)) : *area;

	draw_prose((struct rect){ lines.x + GUTTER_WIDTH, lines.y, width, lines.height },
		   theme(has_rows ? ROLE_FAINT : ROLE_PLAIN), escaped);
}

static const char *view_note(const struct view *view)
{
	const struct listing *listing = &view->listing;

	if (!listing->report)
		return view->failure;
	if (!listing_count(listing) && listing->report->row_count)
		return _("No row holds that text. Esc shows them all again.");
	return listing->report->note;
}

void view_draw(struct view *view, struct rect area, bool focused)
{
	const struct grid_look look = { view_model(view), view->browser->highlight, focused };
	const bool has_rows = listing_count(&view->listing);
	const char *note = view_note(view);

	view->area = area;

	const struct rect rule = rect_cut(&area, 1);

	if (note)
		draw_note(note, &area, has_rows);
	if (!has_rows)
		grid_place_rows(&view->grid, &view->listing, area, 1);
	else if (view->type->draw)
		view->type->draw(view, area, &look);
	else
		grid_draw(&view->grid, &view->listing, area, &look);

	g_autofree char *title = compose_title(view);
	g_autofree char *position = compose_position(view);

	draw_rule(pen_at(rule, 0), title, position, focused);
}
