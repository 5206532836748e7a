#include "config.h"

#include "base/i18n.h"
#include "ui/browser/execute.h"
#include "ui/browser/input.h"
#include "ui/browser/prompt.h"

enum {
	WHEEL_ROWS = 3,
};

/* Gives the focus to the view at that place. NULL if there is none. */
static struct view *focus_at(struct browser *browser, struct key key)
{
	for (int pane = 0; pane < PANE_COUNT && !browser->trail.view; pane++)
		if (rect_holds(browser->overview.panes[pane]->area, key.x, key.y))
			browser->overview.focus = pane;

	struct view *view = browser_view(browser);

	return rect_holds(view->area, key.x, key.y) ? view : NULL;
}

static void sort_by_heading(struct browser *browser, struct view *view, int heading)
{
	const struct column *column = &view->listing.report->type->columns[heading];
	g_autofree char *line = g_strconcat(
		"sort ", view->listing.sorting == column ? "reverse" : _(column->title), NULL);

	execute_and_tell(browser, line);
}

static void click_in_view(struct browser *browser, struct key key)
{
	const struct view *focused = browser_view(browser);
	struct view *view = focus_at(browser, key);
	size_t position;

	if (!view || !listing_count(&view->listing))
		return;

	const int heading = grid_heading_at(&view->grid, key.x, key.y);

	if (heading >= 0) {
		sort_by_heading(browser, view, heading);
	} else if (grid_row_at(&view->grid, key.y, &position)) {
		const bool again = view == focused && position == view->listing.selected;

		listing_move(&view->listing, (ptrdiff_t)(position - view->listing.selected));
		view_picked(view);
		if (view->type->clicked)
			view->type->clicked(view, key.x);
		else if (again)
			execute_and_tell(browser, "open");
	}
}

static void click(struct browser *browser, struct key key)
{
	const struct rect timeline = browser->timeline.area;

	for (guint i = 0; i < browser->buttons->len; i++) {
		const struct button *button = &g_array_index(browser->buttons, struct button, i);

		if (rect_holds(button->area, key.x, key.y)) {
			execute_action(browser, action_for_command(button->command));
			return;
		}
	}
	if (rect_holds(timeline, key.x, key.y)) {
		struct place place = session_place(browser->session);

		place.cursor =
			axis_event(&browser->timeline.axis, timeline.width, key.x - timeline.x);
		session_move(browser->session, place);
	} else {
		click_in_view(browser, key);
	}
}

static void turn_wheel(struct browser *browser, struct key key)
{
	const int direction = key.code == KEY_WHEEL_DOWN ? 1 : -1;
	struct view *view = focus_at(browser, key);

	if (view) {
		listing_move(&view->listing, direction * WHEEL_ROWS);
		view_picked(view);
	} else if (rect_holds(browser->timeline.area, key.x, key.y)) {
		axis_zoom(&browser->timeline.axis, -direction);
	}
}

static void answer(struct browser *browser, const char *command, int code)
{
	if (code > ' ' && code <= '~') {
		g_autofree char *line = g_strdup_printf("%s %c", command, code);

		execute_and_tell(browser, line);
	} else if (code == CONTROL('c') && g_str_equal(command, "quit")) {
		browser->quitting = true;
	}
}

static void press(struct browser *browser, struct key key)
{
	const struct action *action = action_for_key(key.code);

	if (key.code == KEY_CLICK)
		click(browser, key);
	else if (key.code == KEY_WHEEL_UP || key.code == KEY_WHEEL_DOWN)
		turn_wheel(browser, key);
	else if (action)
		execute_action(browser, action);
	else
		browser_say(browser, ROLE_PLAIN,
			    _("That key does nothing; ? lists those that do."));
}

void input_take_key(struct browser *browser, struct key key)
{
	const bool for_terminal = key.code == CONTROL('l') || key.code == CONTROL('z');

	if (key.code == KEY_RESIZE)
		return;
	if (for_terminal && !key.pasted) {
		press(browser, key);
		return;
	}

	const char *awaiting = g_steal_pointer(&browser->awaiting);

	g_clear_pointer(&browser->message, g_free);
	browser->touched = true;
	if (prompt_is_open())
		prompt_take_key(key);
	else if (key.pasted)
		browser_say(browser, ROLE_PLAIN,
			    _("To paste, first open a prompt, such as with a or :"));
	else if (awaiting)
		answer(browser, awaiting, key.code);
	else
		press(browser, key);
	/* A Ctrl-C that closed a prompt left no message, and is not the first of two. */
	browser->interrupted = key.code == CONTROL('c') && browser->message;
}
