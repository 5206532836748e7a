/* One pass over the samples, which charges each to whatever spoils its answer. */
#pragma once

#include "findings/survey.h"
#include "findings/tolls.h"

/* The survey is of the model under the kernel's rules. False if cancelled. */
bool sweep_samples(struct survey *survey, struct model *perf, struct symbols *symbols,
		   struct tolls *tolls, const struct progress *progress, GError **error);
