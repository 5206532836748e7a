/*
 * Writing a report's rows. They are fetched and written here, in order, while other cores turn
 * batches of them into text.
 */
#pragma once

#include <stdio.h>

#include "base/progress.h"
#include "query/report.h"

struct formatting {
	enum audience audience;
	bool needs_every_row; /* so one formatter must do them all */
	const void *data;
	/* Each formatter makes its own state, and so shares no cache line with another thread. */
	void *(*begin)(const void *data);
	void (*append)(GString *out, const struct cell *cells, void *state);
	void (*end)(void *state);
};

bool stream_write(const GString *text, FILE *stream, GError **error);
bool stream_rows(struct report *report, const struct formatting *formatting, FILE *stream,
		 const struct progress *progress, GError **error);
