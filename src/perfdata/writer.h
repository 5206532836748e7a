/* Saves a recording as a perf.data in file layout, with build-ids and tracepoint formats. */
#pragma once

#include "base/progress.h"
#include "perfdata/outfile.h"
#include "perfdata/recording.h"

/*
 * Writes the events taken so far, with mode 0600. The file appears whole, by rename, or not at
 * all. @progress may be NULL.
 */
bool recording_write(const struct recording *recording, const char *path,
		     enum existing_file existing, const struct progress *progress, GError **error);
