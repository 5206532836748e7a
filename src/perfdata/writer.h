/* Saves a recording as a perf.data in file layout, with build-ids and tracepoint formats. */
#pragma once

#include "base/progress.h"
#include "perfdata/recording.h"

/* What becomes of a file that is already there. */
enum existing_file {
	EXISTING_REFUSE,
	EXISTING_KEEP_AS_OLD, /* it is renamed to PATH.old */
	EXISTING_REPLACE,     /* for a file that holds the same events */
};

/*
 * Writes the events taken so far, with mode 0600. The file appears whole, by rename, or not at
 * all. @progress may be NULL.
 */
bool recording_write(const struct recording *recording, const char *path,
		     enum existing_file existing, const struct progress *progress, GError **error);
