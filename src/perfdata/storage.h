/* Writing to a descriptor, and sparing the disk behind it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* False sets errno. */
bool write_all(int fd, const void *bytes, size_t size);

/* Whether @size more bytes would leave the disk of @fd with a reserve for other programs. */
bool disk_has_room(int fd, size_t size);
