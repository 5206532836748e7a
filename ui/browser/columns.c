#include "config.h"

#include <string.h>

#include "ui/browser/columns.h"

enum {
	TEXT_WIDTH_MIN = 14,
	TEXT_WIDTH_FAIR = 28,
	TEXT_WIDTH_AMPLE = 40,
};

static int capped_width(const struct columns *columns, int cap)
{
	int width = 0;

	for (int i = 0; i < columns->count; i++) {
		const struct fitted_column *column = &columns->at[i];

		width += (i ? columns->gap : 0) +
			 (column->is_text ? MIN(column->width, cap) : column->width);
	}
	return width;
}

int columns_width(const struct columns *columns)
{
	return capped_width(columns, G_MAXINT);
}

static bool leave_one_out(struct columns *columns, int highest)
{
	struct fitted_column *end = columns->at + columns->count;
	struct fitted_column *least = NULL;

	for (struct fitted_column *at = columns->at; at < end; at++)
		if (at->priority && at->priority <= highest &&
		    (!least || at->priority < least->priority))
			least = at;
	if (!least)
		return false;
	memmove(least, least + 1, (end - least - 1) * sizeof(*least));
	columns->count--;
	return true;
}

void columns_fit(struct columns *columns, int width)
{
	int cap = MAX(width, TEXT_WIDTH_MIN);

	if (capped_width(columns, TEXT_WIDTH_AMPLE) > width)
		columns->gap = 1;
	while (capped_width(columns, TEXT_WIDTH_FAIR) > width && leave_one_out(columns, 1))
		;
	while (capped_width(columns, TEXT_WIDTH_MIN) > width && leave_one_out(columns, G_MAXINT))
		;
	while (cap > TEXT_WIDTH_MIN && capped_width(columns, cap) > width)
		cap--;
	for (int i = 0; i < columns->count; i++)
		if (columns->at[i].is_text)
			columns->at[i].width = MIN(columns->at[i].width, cap);
}
