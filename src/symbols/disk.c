#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/i18n.h"
#include "symbols/disk.h"

static int64_t nanoseconds_of(struct statx_timestamp time)
{
	const int64_t limit = INT64_MAX / NANOSECONDS - 2;

	return CLAMP(time.tv_sec, -limit, limit) * NANOSECONDS + time.tv_nsec;
}

/* The file's type, as in st_mode; 0 with errno set on failure. */
static unsigned examine(int directory, const char *path, struct disk_status *out)
{
	struct statx status;

	if (statx(directory, path, *path ? 0 : AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME,
		  &status))
		return 0;
	*out = (struct disk_status){
		.device = makedev(status.stx_dev_major, status.stx_dev_minor),
		.inode = status.stx_ino,
		.size = status.stx_size,
		.links = status.stx_nlink,
		.born = status.stx_mask & STATX_BTIME ? nanoseconds_of(status.stx_btime) : 0,
		.modified = nanoseconds_of(status.stx_mtime),
		.changed = nanoseconds_of(status.stx_ctime),
	};
	return status.stx_mode & S_IFMT;
}

bool disk_stat(const char *path, struct disk_status *out)
{
	return examine(AT_FDCWD, path, out);
}

int disk_open(const char *path, struct disk_status *out)
{
	const unsigned type = examine(AT_FDCWD, path, out);

	if (!type)
		return -1;
	if (type == S_IFREG) {
		/* The flags and the second look are for a path that is swapped meanwhile. */
		const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

		if (fd < 0 || examine(fd, "", out) == S_IFREG)
			return fd;
		close(fd);
	}
	errno = EMEDIUMTYPE;
	return -1;
}

const char *disk_strerror(int code)
{
	return code == EMEDIUMTYPE ? _("Not a regular file") : g_strerror(code);
}

bool disk_same(const struct disk_status *a, const struct disk_status *b)
{
	return a->device == b->device && a->inode == b->inode && a->size == b->size &&
	       a->born == b->born && a->modified == b->modified;
}

GString *disk_read(const char *path, struct disk_status *out)
{
	const int fd = disk_open(path, out);
	char block[1 << 16];
	ssize_t got;

	if (fd < 0)
		return NULL;

	GString *text = g_string_new(NULL);

	while ((got = TEMP_FAILURE_RETRY(read(fd, block, sizeof(block)))) > 0)
		g_string_append_len(text, block, got);
	close(fd);
	return text;
}
