/* The only way to the network. Its library pulls in curl, so it is loaded on first use. */
#pragma once

#include "base/progress.h"
#include "perfdata/record.h"

enum download_kind {
	DOWNLOAD_PROGRAM,
	DOWNLOAD_DEBUG_FILE,
};

/* Borrows @progress, which may be NULL. Once that cancels a download, no other is begun. */
struct downloader *downloader_new(const struct progress *progress);
void downloader_free(struct downloader *downloader);

/* The path of debuginfod's local copy, for the caller to free; NULL if no server has it. */
char *downloader_fetch(struct downloader *downloader, enum download_kind kind,
		       const struct build_id *id);

/* A translated sentence on why no server is asked, or NULL. @downloader may be NULL. */
const char *downloader_problem(const struct downloader *downloader);
