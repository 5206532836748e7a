/* What the screen and the keys do during long work. */
#pragma once

#include "base/progress.h"
#include "ui/browser/pen.h"

enum busy_mode {
	BUSY_WITH_BAR,  /* the user waits: Ctrl-C cancels, and other keys are kept for later */
	BUSY_UNTIL_KEY, /* nobody waits: any key cancels */
};

struct busy {
	enum busy_mode mode;
	gint64 next_check;
	gint64 next_bar;
	bool gave_way; /* the last work in BUSY_UNTIL_KEY was cancelled */
};

/* For the session. It borrows @busy. */
struct progress busy_progress(struct busy *busy);

/* A new piece of work starts. */
void busy_begin(struct busy *busy, enum busy_mode mode);

/* Draws "what ━━━━──── 45%  remark". @total is 0 if unknown. */
void busy_draw_bar(struct pen pen, const char *what, uint64_t done, uint64_t total,
		   const char *remark);
