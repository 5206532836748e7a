#include "config.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/i18n.h"
#include "symbols/download.h"

struct downloader {
	const struct progress *progress;
	const char *problem;
	void *library;
	debuginfod_client *client;
};

#define FUNCTION(library, name) ((typeof(name) *)dlsym(library, #name))

static void *open_library(void)
{
	return dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE);
}

static int report_bytes(debuginfod_client *client, long done, long total)
{
	void *library = open_library();
	struct downloader *downloader = FUNCTION(library, debuginfod_get_user_data)(client);

	dlclose(library);
	if (!progress_wait(downloader->progress, _("Downloading symbols"), (uint64_t)MAX(done, 0),
			   (uint64_t)MAX(total, 0)))
		downloader->problem = _("The download was cancelled.");
	return downloader->problem != NULL;
}

struct downloader *downloader_new(const struct progress *progress)
{
	struct downloader *downloader = g_new0(struct downloader, 1);
	const char *servers = g_getenv(DEBUGINFOD_URLS_ENV_VAR);
	void *library = open_library();

	downloader->progress = progress;
	downloader->library = library;
	downloader->client = library ? FUNCTION(library, debuginfod_begin)() : NULL;
	if (!downloader->client) {
		downloader->problem =
			_("--debuginfod needs libdebuginfod, which is not installed.");
		return downloader;
	}
	if (!servers || !*servers)
		downloader->problem = _("--debuginfod needs a server in DEBUGINFOD_URLS.");
	FUNCTION(library, debuginfod_set_user_data)(downloader->client, downloader);
	FUNCTION(library, debuginfod_set_progressfn)(downloader->client, report_bytes);
	return downloader;
}

void downloader_free(struct downloader *downloader)
{
	if (downloader->client)
		FUNCTION(downloader->library, debuginfod_end)(downloader->client);
	if (downloader->library)
		dlclose(downloader->library);
	g_free(downloader);
}

char *downloader_fetch(struct downloader *downloader, enum download_kind kind,
		       const struct build_id *id)
{
	char *path = NULL;

	if (downloader->problem || !id->size)
		return NULL;

	typeof(debuginfod_find_debuginfo) *find =
		kind == DOWNLOAD_PROGRAM ? FUNCTION(downloader->library, debuginfod_find_executable)
					 : FUNCTION(downloader->library, debuginfod_find_debuginfo);
	const int fd = find(downloader->client, id->bytes, id->size, &path);

	if (fd < 0)
		return NULL;
	close(fd);
	return path;
}

const char *downloader_problem(const struct downloader *downloader)
{
	return downloader ? downloader->problem : NULL;
}
