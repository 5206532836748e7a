/* Writing many rows in few calls. */
#pragma once

#include <stdio.h>

#include "base/progress.h"

/* Writes and empties @out. */
bool stream_flush(GString *out, FILE *stream, GError **error);

/* The same once @out is large; and reports that @done of @total rows are done. */
bool stream_rows(GString *out, FILE *stream, const struct progress *progress, size_t done,
		 size_t total, GError **error);
