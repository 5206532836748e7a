#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "perfdata/bounds.h"
#include "perfdata/mapping.h"
#include "perfdata/spool.h"
#include "perfdata/storage.h"

enum {
	WINDOW_SIZE = 64 << 20,
};

struct spool {
	int fd;
	bool spare_disk;
	uint64_t size;
	GPtrArray *windows; /* of struct mapping; the last may reach past the end of the file */
	uint64_t window_start;
	uint64_t window_end;
};

struct spool *spool_new(bool spare_disk)
{
	struct spool *spool = g_new0(struct spool, 1);

	spool->fd = -1;
	spool->spare_disk = spare_disk;
	spool->windows = g_ptr_array_new_with_free_func((GDestroyNotify)mapping_free);
	return spool;
}

void spool_free(struct spool *spool)
{
	g_ptr_array_unref(spool->windows);
	if (spool->fd >= 0)
		close(spool->fd);
	g_free(spool);
}

static bool fail_to_keep(int number, GError **error)
{
	return fail(error, ERROR_INPUT,
		    _("cannot keep the events in %s: %s; set TMPDIR to a folder with room"),
		    g_get_tmp_dir(), g_strerror(number));
}

static bool create(struct spool *spool)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "mapview-XXXXXX", NULL);

	spool->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
	return spool->fd >= 0 && !g_unlink(path);
}

bool spool_write(struct spool *spool, const void *bytes, size_t size, uint64_t given,
		 GError **error)
{
	if (!bounds_allow_spool(spool->size + size, given, error))
		return false;
	if (spool->fd < 0 && !create(spool))
		return fail_to_keep(errno, error);
	if (spool->spare_disk && !disk_has_room(spool->fd, size))
		return fail(error, ERROR_INPUT, _("the disk that holds %s is nearly full"),
			    g_get_tmp_dir());
	if (!write_all(spool->fd, bytes, size))
		return fail_to_keep(errno, error);
	spool->size += size;
	return true;
}

const uint8_t *spool_tail(struct spool *spool, size_t size, GError **error)
{
	const uint64_t start = spool->size - size;

	if (start < spool->window_start || spool->size > spool->window_end) {
		const uint64_t window_start = start - start % sysconf(_SC_PAGESIZE);
		/* A tail that keeps growing must not cost a window for every write. */
		const size_t window_size = WINDOW_SIZE + size + size / 4;
		struct mapping *window = mapping_new(spool->fd, window_start, window_size);

		if (!window) {
			fail_to_keep(errno, error);
			return NULL;
		}
		g_ptr_array_add(spool->windows, window);
		spool->window_start = window_start;
		spool->window_end = window_start + window_size;
	}
	return mapping_bytes(spool->windows->pdata[spool->windows->len - 1]) +
	       (start - spool->window_start);
}
