/* One group's address space over time, as rows of addresses and columns of moments. */
#pragma once

#include "base/progress.h"
#include "model/model.h"
#include "ui/browser/axis.h"

/* A row. Gaps that were never mapped have none. */
struct band {
	uint64_t start;
	uint64_t end;
	uint64_t samples;
};

struct chart_cell {
	map_id owner; /* of the band's first address when the column ends; else one that came and
			 went */
	uint32_t samples;
};

struct chart {
	group_id group;
	int width;
	GArray *bands; /* by address; then an empty one for the samples that have no owner, if any
			*/
	bool coarse;   /* some bands span several maps */
	struct chart_cell *cells;
	uint32_t most_samples; /* in any cell */
	event_id *ends;        /* for each column, its last event */
	uint64_t *sizes;       /* and how much was mapped then */
};

/* The last event at which some task used @group. */
event_id chart_last_event(const struct model *model, group_id group);

/* NULL if cancelled. */
struct chart *chart_new(struct model *model, group_id group, const struct axis *axis, int width,
			unsigned most_bands, const struct progress *progress, GError **error);
void chart_free(struct chart *chart);

static inline struct band *chart_band(const struct chart *chart, size_t band)
{
	return &g_array_index(chart->bands, struct band, band);
}

static inline struct chart_cell *chart_cell(const struct chart *chart, size_t band, int column)
{
	return &chart->cells[band * chart->width + column];
}
