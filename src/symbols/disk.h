/* Opening what a stranger's path names, without waiting on a FIFO or waking a device. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NANOSECONDS G_GINT64_CONSTANT(1000000000)

/* Times are nanoseconds since 1970. */
struct disk_status {
	uint64_t device;
	uint64_t inode;
	uint64_t size;
	uint64_t links;
	int64_t born;     /* 0 if the filesystem does not say */
	int64_t modified; /* its contents; anyone may set this back */
	int64_t changed;  /* its contents, name, mode or links */
};

/* Of a file of any type. */
bool disk_stat(const char *path, struct disk_status *out);

/* A descriptor for reading, or -1 with errno set: to EMEDIUMTYPE if it is no regular file. */
int disk_open(const char *path, struct disk_status *out);

/* The translated reason for an errno that disk_open() set. */
const char *disk_strerror(int code);

/* Whether both are of one file with the same contents, as far as a status tells. */
bool disk_same(const struct disk_status *a, const struct disk_status *b);

/* The whole of a regular file, with a NUL after it; or NULL with errno set. */
GString *disk_read(const char *path, struct disk_status *out);
