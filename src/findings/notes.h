/* The findings that need no sample: flaws of the recording, and what perf makes of its tasks. */
#pragma once

#include "findings/survey.h"
#include "findings/tolls.h"

/* To be taken after the sweep: a flaw that has struck samples is not counted again. */
void notes_take(struct survey *survey, struct model *perf, struct tolls *tolls);
