/* A listing as a table on the screen: which rows are in sight, and how wide its columns are. */
#pragma once

#include "ui/browser/listing.h"
#include "ui/browser/pen.h"

enum {
	GUTTER_WIDTH = 3,
};

/* A column that may be left out for lack of room, the lowest priority first. */
struct column_choice {
	const char *key;
	int priority;
};

struct grid {
	const struct column_choice *choices; /* ends in one with no key; may be NULL */
	/* If set, it has the last word on a cell's style. */
	attr_t (*restyle)(const struct row *row, unsigned column, attr_t style);
	bool centred;                   /* the selection keeps to the middle */
	bool no_headings;               /* for lack of room */
	size_t top;                     /* the position of the first row in sight */
	int scrolled;                   /* columns, to the right */
	bool cut_right;                 /* some of what is in sight is cut off */
	int widths[REPORT_COLUMNS_MAX]; /* they only grow, so that columns keep still */
	struct rect headings[REPORT_COLUMNS_MAX];
	struct rect body;
	GArray *line_rows; /* of size_t: the position on each line of the body */
};

/* How rows are to look this time. */
struct grid_look {
	const struct model *model;
	const char *match; /* text to highlight, or NULL */
	bool focused;
};

void grid_init(struct grid *grid);
void grid_clear(struct grid *grid);

/* Lets columns shrink again. */
void grid_forget_widths(struct grid *grid);

/* Reads only the rows in sight. */
void grid_draw(struct grid *grid, struct listing *listing, struct rect area,
	       const struct grid_look *look);

/* For views that paint their own rows. */

/* Scrolls to keep the selection in sight, and returns the position just past the last row shown. */
size_t grid_place_rows(struct grid *grid, const struct listing *listing, struct rect body,
		       int lines_per_row);

/* Draws a row's background, cursor and mark, and returns the pen for the rest of it. */
struct pen grid_begin_row(const struct grid *grid, int line, bool selected, enum row_mark mark,
			  const struct grid_look *look);

/* The position of the row on screen line @y; false if there is none. */
bool grid_row_at(const struct grid *grid, int y, size_t *position);

/* The number of the column whose heading is at this place, or -1. */
int grid_heading_at(const struct grid *grid, int x, int y);
