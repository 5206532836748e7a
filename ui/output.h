/* Writes a report as a text table or as JSON Lines. */
#pragma once

#include <stdio.h>

#include "base/progress.h"
#include "query/report.h"

/*
 * False if cancelled or if the stream fails. A sheet must come through report_as_table() for text.
 */
bool output_text(struct report *report, FILE *stream, const struct progress *progress,
		 GError **error);
bool output_json(struct report *report, FILE *stream, const struct progress *progress,
		 GError **error);
