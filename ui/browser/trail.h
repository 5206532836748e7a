/* Where the user has been, so that the back key returns there, as in a web browser. */
#pragma once

#include "ui/browser/view.h"

/* A place, with the rules under which its task has that number. */
struct spot {
	struct place place;
	enum rules_id rules;
};

struct spot spot_here(const struct session *session);
bool spot_return(struct session *session, struct spot spot, GError **error);

struct trail {
	struct view *view; /* the one on the screen; NULL for the main screen */
	GQueue visits;     /* the earlier ones, newest first */
};

void trail_clear(struct trail *trail);

/* Shows @view, which it takes over, or the main screen. What was shown is remembered with @left. */
void trail_visit(struct browser *browser, struct view *view, struct spot left);

/* Returns to the last screen, and to the place where it was left. */
bool trail_back(struct browser *browser, GError **error);

/* Closes the view on the screen, and leaves the cursor where it is. */
void trail_close(struct browser *browser);
