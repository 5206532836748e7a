/*
 * A view is a listing with a title: a pane of the main screen, or a screen of its own. Each kind
 * says where its rows come from, and overrides what it does differently. Pictures are listings too,
 * so that scrolling, searching, narrowing, sorting and saving are the same everywhere.
 */
#pragma once

#include "query/session.h"
#include "ui/browser/grid.h"

struct browser;
struct view;

/* An entry of a row of keys. The keys themselves come from the action table. */
struct hint {
	const char *command;
	const char *label;       /* to be translated */
	const char *counterpart; /* a second command whose key is shown too, or NULL */
};

/* Only load() is required. */
struct view_type {
	const struct hint *hints; /* ends in one with no command */
	/* The rows for the session as it stands. May be slow, and reports progress. */
	struct report *(*load)(struct view *view, GError **error);
	/* Chooses the first selection. */
	void (*opened)(struct view *view);
	/* Catches up after a load or a move, and before the next drawing. */
	void (*follow)(struct view *view);
	char *(*title)(const struct view *view);
	void (*draw)(struct view *view, struct rect area, const struct grid_look *look);
	/* The user has selected a row. */
	void (*picked)(struct view *view);
	void (*clicked)(struct view *view, int x);
	bool (*enter)(struct view *view, const struct row *row, GError **error);
	bool (*across)(struct view *view, int direction, GError **error);
	void (*fold)(struct view *view, bool all);
	/* Shows the rows that are folded away. False if there were none. */
	bool (*unfold)(struct view *view);
	void (*zoom)(struct view *view, int steps);
	void (*clear)(struct view *view);
};

/* What a view's rows depend on, besides the rules and the number of events. */
enum dependence {
	ON_PLACE = 1,
	ON_FILTER = 2,
	ON_OUTPUT = 4, /* of a live command */
	ON_SIZE = 8,   /* of the screen */
};

/* Each kind of view embeds this as its first member. */
struct view {
	const struct view_type *type;
	struct browser *browser;
	struct session *session;
	char *command; /* that gives its report, or NULL */
	unsigned depends;
	struct listing listing;
	struct grid grid;
	struct rect area; /* with its title; empty while it is hidden */
	char *failure;    /* why it has no report */
	bool outdated;    /* set this to have it loaded again */
	struct {
		struct place place;
		enum rules_id rules;
		char *filter;
		uint64_t growth;
		int lines;
		int columns;
		gint64 cost; /* microseconds */
		gint64 time;
	} loaded;
	struct place followed;
};

/* Allocates @size zeroed bytes that start with a view. It is loaded by its first update. */
void *view_new(struct browser *browser, const struct view_type *type, size_t size,
	       const char *command);
void view_free(struct view *view);

/* Whether its last load was quick. */
bool view_is_cheap(const struct view *view);

/* Catches up with the session; with new events, only if it is cheap. */
bool view_update(struct view *view, GError **error);

/* Microseconds until it is worth catching up with new events; -1 if there are none. */
gint64 view_refresh_due(const struct view *view);

/* Does so, but gives way to any key. */
void view_refresh(struct view *view);

void view_draw(struct view *view, struct rect area, bool focused);

/* To be called when the user has changed the selection. */
void view_picked(struct view *view);

/* NULL if it has no rows. */
const struct row *view_selected_row(struct view *view);

/* A load() that runs the view's command. */
struct report *view_run_command(struct view *view, GError **error);

/* Draws "─ title ───── note ─". */
void draw_rule(struct pen pen, const char *title, const char *note, bool focused);

static inline const struct model *view_model(const struct view *view)
{
	return session_model(view->session);
}

static inline event_id view_cursor(const struct view *view)
{
	return session_place(view->session).cursor;
}
