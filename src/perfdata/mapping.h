/* A file mapped for reading. If the file shrinks, what is gone reads as zeros and nothing crashes.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct mapping;

/* @offset is a multiple of the page size. NULL, with errno, on failure. */
struct mapping *mapping_new(int fd, uint64_t offset, size_t size);
void mapping_free(struct mapping *mapping);

const uint8_t *mapping_bytes(const struct mapping *mapping);

/* How often a mapped file was found to have shrunk, in the whole process. */
unsigned mapping_losses(void);
