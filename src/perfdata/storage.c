#include "config.h"

#include "perfdata/storage.h"

#include <errno.h>
#include <glib.h>
#include <stdint.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
	DISK_RESERVE = 128 << 20,
};

bool write_all(int fd, const void *bytes, size_t size)
{
	for (const char *at = bytes; size;) {
		const ssize_t written = TEMP_FAILURE_RETRY(write(fd, at, size));

		if (written < 0)
			return false;
		at += written;
		size -= (size_t)written;
	}
	return true;
}

bool disk_has_room(int fd, size_t size)
{
	struct statvfs disk;

	if (fstatvfs(fd, &disk) || !disk.f_blocks)
		return true;

	const uint64_t reserve = MIN(DISK_RESERVE, (uint64_t)disk.f_blocks * disk.f_frsize / 10);

	return (uint64_t)disk.f_bavail * disk.f_frsize >= reserve + size;
}
