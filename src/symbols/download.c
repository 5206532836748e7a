#include "config.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <stdlib.h>
#include <unistd.h>

#include "symbols/download.h"

struct downloader {
	void *library;
	debuginfod_client *client; /* NULL if the library is not installed */
};

#define FUNCTION(downloader, name) ((typeof(name) *)dlsym((downloader)->library, #name))

struct downloader *downloader_new(void)
{
	struct downloader *downloader = g_new0(struct downloader, 1);

	downloader->library = dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE);
	if (downloader->library)
		downloader->client = FUNCTION(downloader, debuginfod_begin)();
	return downloader;
}

void downloader_free(struct downloader *downloader)
{
	if (downloader->client)
		FUNCTION(downloader, debuginfod_end)(downloader->client);
	if (downloader->library)
		dlclose(downloader->library);
	g_free(downloader);
}

char *downloader_fetch(struct downloader *downloader, enum download_kind kind,
		       const struct build_id *id)
{
	char *path = NULL;

	if (!downloader->client || !id->size)
		return NULL;

	typeof(debuginfod_find_debuginfo) *find =
		kind == DOWNLOAD_PROGRAM ? FUNCTION(downloader, debuginfod_find_executable)
					 : FUNCTION(downloader, debuginfod_find_debuginfo);
	const int fd = find(downloader->client, id->bytes, id->size, &path);

	if (fd < 0)
		return NULL;
	close(fd);

	char *copy = g_strdup(path);

	free(path);
	return copy;
}
