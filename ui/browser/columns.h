/* Fitting a table's columns into a width. */
#pragma once

#include <stdbool.h>

#include "query/report.h"

struct fitted_column {
	unsigned index; /* in the report */
	int priority;   /* 0: it is never left out; 1: it goes before texts are cut much */
	int width;
	bool is_text; /* may be cut short */
	bool is_number;
};

struct columns {
	struct fitted_column at[REPORT_COLUMNS_MAX];
	int count;
	int gap;
};

int columns_width(const struct columns *columns);

/* Closes the gaps, leaves out columns and cuts the longest texts, until they fit or none can. */
void columns_fit(struct columns *columns, int width);
