/* What the parts of the browser share. */
#pragma once

#include "live/capture.h"
#include "ui/browser/alerts.h"

#include "ui/browser/busy.h"
#include "ui/browser/overview.h"
#include "ui/browser/player.h"
#include "ui/browser/timeline.h"
#include "ui/browser/trail.h"

enum {
	BOOKMARKS = 'z' - 'a' + 1,
};

struct action;

/* Where a click runs a command. */
struct button {
	struct rect area;
	const char *command;
};

struct browser {
	struct session *session;
	bool loaded; /* the input has ended, and all of it is replayed */
	bool quitting;
	bool lacks_names; /* the screen does, until the kernel has listed them */
	guint warnings_shown;

	struct {
		struct capture *capture; /* NULL for a recording */
		struct capture_state state;
		unsigned warnings_shown;
		event_id saved; /* the number of events at the last `write` */
	} live;

	struct overview overview;
	struct trail trail;
	struct alerts alerts;
	struct player player;
	struct busy busy;
	struct timeline timeline;
	struct spot bookmarks[BOOKMARKS]; /* the cursor is 0 if it is not set */
	char *search;                     /* the last text searched for */
	const char *highlight;            /* the same, until Esc */
	uint64_t asked_address;           /* the last that a view was opened for */

	/* The line above the keys. */
	char *message; /* until the next key */
	enum role message_role;
	const char *awaiting; /* a command that takes the next key as its argument */
	bool touched;         /* a key has been pressed */
	bool interrupted;     /* the last one was Ctrl-C */

	GArray *buttons; /* of struct button, as last drawn */
};

/* The view that the keys act on. */
static inline struct view *browser_view(const struct browser *browser)
{
	return browser->trail.view ?: browser->overview.panes[browser->overview.focus];
}

/* Whether events are arriving as they happen, from a capture or through a pipe. */
static inline bool browser_is_live(const struct browser *browser)
{
	return !browser->loaded &&
	       !recording_source(session_recording(browser->session))->bytes_total;
}

/* Shows a message above the keys. It is escaped here. */
void browser_say(struct browser *browser, enum role role, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Takes in what has arrived, for a millisecond or two. False if nothing had. */
bool browser_advance(struct browser *browser);

/* Brings the views on the screen up to date. One that fails to load says so itself. */
void browser_catch_up(struct browser *browser);
