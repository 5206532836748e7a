/*
 * The rows of a report as the user has arranged them: narrowed, sorted, and one of them selected.
 * An index is a row's place in the report; a position is its place among the rows that are shown.
 */
#pragma once

#include "base/progress.h"
#include "query/report.h"

struct listing {
	struct report *report; /* NULL until one is set */
	GArray *order;         /* of uint32_t, the index at each position; NULL if they are equal */
	char *narrowing;       /* only rows with this text are shown; or NULL */
	const struct column *sorting; /* or NULL */
	bool descending;
	size_t selected; /* a position */
	struct row row;  /* the one that was last fetched */
};

void listing_init(struct listing *listing);
void listing_clear(struct listing *listing);

/*
 * These keep the selection on its row where they can. If cancelled they fail, and leave the rows in
 * the report's own order.
 */

/* Takes over @report. */
bool listing_set_report(struct listing *listing, struct report *report,
			const struct progress *progress, GError **error);

/* An empty @text shows all rows. */
bool listing_narrow(struct listing *listing, const char *text, const struct progress *progress,
		    GError **error);

/* A NULL @column restores the report's order. */
bool listing_sort(struct listing *listing, const struct column *column, bool descending,
		  const struct progress *progress, GError **error);

size_t listing_count(const struct listing *listing);
size_t listing_index(const struct listing *listing, size_t position);

/* Lasts until the next fetch. NULL if there is no such row. */
const struct row *listing_fetch(struct listing *listing, size_t position);

/* A cell of that row as people read it, or "". Free it. */
char *listing_cell_text(const struct listing *listing, const char *key);

/* Stops at either end. */
void listing_move(struct listing *listing, ptrdiff_t rows);

/* Selects the row or, if it is not shown, the nearest one before it. */
void listing_select_index(struct listing *listing, size_t index);

/* Selects the next row that holds @text, going round the end. Fails if there is none. */
bool listing_search(struct listing *listing, const char *text, int direction,
		    const struct progress *progress, GError **error);

/* The rows as they are shown, as a report that borrows from @listing. */
struct report *listing_as_report(struct listing *listing);

/* The number of the column with this key; -1 if there is none. */
int report_column(const struct report *report, const char *key);

/* How many rows have a key of at most @value, in a report whose keys rise. */
size_t report_bisect(struct report *report, uint64_t (*key)(const struct row *), uint64_t value);
