#include "config.h"

#include <string.h>

#include "base/error.h"
#include "base/i18n.h"
#include "query/parse.h"
#include "ui/browser/execute.h"
#include "ui/browser/verbs.h"

enum {
	SIDEWAYS_STEP = 12,
};

int request_choose(const struct request *request, const char *const *words)
{
	return parse_word(request->arguments, words, request->error);
}

static void scroll_sideways(struct view *view, int direction)
{
	view->grid.scrolled = MAX(0, view->grid.scrolled + direction * SIDEWAYS_STEP);
}

/* The number of rows in sight, less one that stays. */
static ptrdiff_t page_size(const struct grid *grid)
{
	size_t lowest;

	if (!grid_row_at(grid, grid->body.y + grid->body.height - 1, &lowest))
		return MAX(1, grid->body.height - 1);
	return MAX(1, lowest - grid->top);
}

bool verb_scroll(const struct request *request)
{
	static const char *const words[] = { "up",     "down", "page-up", "page-down", "top",
					     "bottom", "left", "right",   NULL };
	enum {
		BY_ROW,
		BY_PAGE,
		TO_END,
		SIDEWAYS
	};
	struct view *view = request->view;
	const int word = request_choose(request, words);
	const int direction = word % 2 ? 1 : -1;

	if (word < 0)
		return false;
	switch (word / 2) {
	case BY_ROW:
		listing_move(&view->listing, direction);
		break;
	case BY_PAGE:
		listing_move(&view->listing, direction * page_size(&view->grid));
		break;
	case TO_END:
		listing_move(&view->listing, direction * (ptrdiff_t)listing_count(&view->listing));
		break;
	default:
		scroll_sideways(view, direction);
		return true;
	}
	view_picked(view);
	/* The last event of a recording that is still growing is the newest one. */
	if (word / 2 == TO_END && direction > 0 && !request->browser->loaded &&
	    view == request->browser->overview.panes[PANE_EVENTS])
		return verb_follow(request);
	return true;
}

bool verb_across(const struct request *request)
{
	struct view *view = request->view;
	const int word = request_choose(request, (const char *const[]){ "left", "right", NULL });

	if (word < 0)
		return false;
	if (view->type->across)
		return view->type->across(view, word ? 1 : -1, request->error);
	scroll_sideways(view, word ? 1 : -1);
	return true;
}

bool verb_open(const struct request *request)
{
	struct view *view = request->view;
	const struct row *row = view_selected_row(view);

	if (!row)
		return fail(request->error, ERROR_USAGE, _("there is no row here"));
	if (view->type->enter)
		return view->type->enter(view, row, request->error);
	return follow_link(request->browser, row->link, request->error);
}

static bool unfold(struct view *view)
{
	return view->type->unfold && view->type->unfold(view);
}

/* Rows are unfolded only if what is sought is not in sight. */
static bool find_row(struct view *view, int direction, GError **error)
{
	const struct progress *progress = session_progress(view->session);
	const char *text = view->browser->search;
	g_autoptr(GError) failure = NULL;

	if (listing_search(&view->listing, text, direction, progress, &failure))
		return true;
	if (failure->code != ERROR_CANCELLED && unfold(view))
		return listing_search(&view->listing, text, direction, progress, error);
	g_propagate_error(error, g_steal_pointer(&failure));
	return false;
}

static bool search(const struct request *request, int direction)
{
	struct browser *browser = request->browser;
	struct view *view = request->view;

	if (*request->arguments) {
		g_free(browser->search);
		browser->search = g_strdup(request->arguments);
	}
	if (!browser->search)
		return fail(request->error, ERROR_USAGE,
			    _("there is no search to repeat; / starts one"));
	browser->highlight = browser->search;
	if (!find_row(view, direction, request->error))
		return false;
	view_picked(view);
	return true;
}

bool verb_search(const struct request *request)
{
	return search(request, 1);
}

bool verb_search_back(const struct request *request)
{
	return search(request, -1);
}

bool verb_narrow(const struct request *request)
{
	struct view *view = request->view;

	/* The session's filter is quicker, knows more, and holds for stepping too. */
	if (view->depends & ON_FILTER && g_str_has_prefix(view->command, "events")) {
		g_autofree char *line = g_strconcat("filter ", request->arguments, NULL);

		return execute(request->browser, line, request->error);
	}
	if (*request->arguments)
		unfold(view);
	return listing_narrow(&view->listing, request->arguments, session_progress(view->session),
			      request->error);
}

static bool is_sortable(const struct column *column)
{
	return column->title && *column->title;
}

/* NULL after the last. */
static const struct column *next_column(const struct view *view)
{
	const struct report_type *type = view->listing.report->type;
	const struct column *column =
		view->listing.sorting ? view->listing.sorting + 1 : type->columns;

	for (; column < type->columns + type->column_count; column++)
		if (is_sortable(column))
			return column;
	return NULL;
}

/* In any case, of letters beyond ASCII too. */
static bool is_title(const struct column *column, const char *name)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *typed = g_utf8_casefold(valid, -1);
	g_autofree char *title = g_utf8_casefold(_(column->title), -1);

	return g_str_equal(typed, title);
}

static const struct column *named_column(const struct request *request)
{
	const struct report_type *type = request->view->listing.report->type;
	g_autoptr(GString) titles = g_string_new(NULL);

	for (const struct column *at = type->columns; at < type->columns + type->column_count;
	     at++) {
		if (!is_sortable(at))
			continue;
		if (is_title(at, request->arguments) ||
		    !g_ascii_strcasecmp(at->title, request->arguments) ||
		    (at->key && !g_ascii_strcasecmp(at->key, request->arguments)))
			return at;
		g_string_append_printf(titles, "%s, ", _(at->title));
	}
	fail(request->error, ERROR_USAGE, _("\"%s\" is not one of: %s"), request->arguments,
	     g_string_append(titles, "reverse")->str);
	return NULL;
}

bool verb_sort(const struct request *request)
{
	struct listing *listing = &request->view->listing;
	const struct column *column = listing->sorting;
	bool descending = false;

	if (!listing->report)
		return fail(request->error, ERROR_USAGE, _("there is no row here"));
	if (!*request->arguments) {
		column = next_column(request->view);
	} else if (!g_ascii_strcasecmp(request->arguments, "reverse")) {
		descending = !column || !listing->descending;
		column = column ?: next_column(request->view);
	} else if (!(column = named_column(request))) {
		return false;
	}
	if (!listing_sort(listing, column, descending, session_progress(request->view->session),
			  request->error))
		return false;
	/* A pane keeps to the cursor. Elsewhere the point of sorting is what comes first. */
	if (!request->view->type->picked)
		listing->selected = 0;
	if (!column)
		browser_say(request->browser, ROLE_PLAIN, _("The rows are in their own order."));
	else
		browser_say(request->browser, ROLE_PLAIN,
			    descending ? _("Sorted by %s, falling.") : _("Sorted by %s, rising."),
			    _(column->title));
	return true;
}

bool verb_fold(const struct request *request)
{
	struct view *view = request->view;

	if (!request->browser->trail.view)
		view = request->browser->overview.panes[PANE_TASKS];
	if (*request->arguments &&
	    request_choose(request, (const char *const[]){ "all", NULL }) < 0)
		return false;
	if (!view->type->fold)
		return fail(request->error, ERROR_USAGE,
			    _("only the task tree and the chart fold"));
	if (listing_count(&view->listing))
		view->type->fold(view, *request->arguments);
	return true;
}
