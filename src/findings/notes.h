/* The findings that need no sample: flaws of the recording, and what perf makes of its tasks. */
#pragma once

#include "base/progress.h"
#include "findings/survey.h"
#include "findings/tolls.h"

struct notes {
	struct survey *survey;
	struct model *perf;
	struct tolls *tolls;
	/* How far they have come; zeros at first. */
	unsigned pass;
	uint32_t done;
};

/*
 * To be taken after the sweep: a flaw that has struck samples is not counted again. False if
 * cancelled; the next call goes on from there.
 */
bool notes_take(struct notes *notes, const struct progress *progress, GError **error);
