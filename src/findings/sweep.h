/* One pass over the samples, which charges each to whatever spoils its answer. */
#pragma once

#include "findings/survey.h"
#include "findings/tolls.h"

struct sweep;

/* The survey is of the model under the kernel's rules. */
struct sweep *sweep_new(struct survey *survey, struct model *perf, struct symbols *symbols,
			struct tolls *tolls);
void sweep_free(struct sweep *sweep);

/* False if cancelled; the next call goes on from there. */
bool sweep_run(struct sweep *sweep, const struct progress *progress, GError **error);
