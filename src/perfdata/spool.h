/* An unlinked temporary file that keeps a stream's bytes, so that events can point into them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct spool;

/* The file is made on the first write. With @spare_disk, writing fails before the disk is full. */
struct spool *spool_new(bool spare_disk);
void spool_free(struct spool *spool);

/* @given is the size of the input that all of its bytes came from, for bounds.h. */
bool spool_write(struct spool *spool, const void *bytes, size_t size, uint64_t given,
		 GError **error);

/* The last @size bytes written, in one piece. They stay where they are until the spool is freed. */
const uint8_t *spool_tail(struct spool *spool, size_t size, GError **error);
