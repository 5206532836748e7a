/* The cells that `diff` and `compare` have in common. */
#pragma once

#include "base/i18n.h"
#include "query/difference.h"
#include "query/reports/reports.h"

enum {
	DIFF_CHANGE,
	DIFF_START,
	DIFF_END,
	DIFF_PERMS,
	DIFF_OFFSET,
	DIFF_EVENT,
	DIFF_PATH,
	DIFF_COLUMN_COUNT
};

#define DIFF_COLUMNS                                                                               \
	[DIFF_CHANGE] = { "change", N_("SIDE") }, [DIFF_START] = { "start", N_("START") },         \
	[DIFF_END] = { "end", N_("END") }, [DIFF_PERMS] = { "perms", N_("PERM") },                 \
	[DIFF_OFFSET] = { "offset", N_("OFFSET") }, [DIFF_EVENT] = { "event", N_("ORIGIN") },      \
	[DIFF_PATH] = { "path", N_("FILE") }

/* @model is of the side that @difference is on. */
void diff_fill(struct row *row, const struct model *model, const struct difference *difference);
