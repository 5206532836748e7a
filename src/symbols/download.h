/* The only way to the network. Its library pulls in curl, so it is loaded on first use. */
#pragma once

#include "perfdata/record.h"

enum download_kind {
	DOWNLOAD_PROGRAM,
	DOWNLOAD_DEBUG_FILE,
};

struct downloader *downloader_new(void);
void downloader_free(struct downloader *downloader);

/* The path of debuginfod's local copy, for the caller to free; NULL if no server has it. */
char *downloader_fetch(struct downloader *downloader, enum download_kind kind,
		       const struct build_id *id);
