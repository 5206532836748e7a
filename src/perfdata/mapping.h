/*
 * A file mapped for reading. If the file shrinks, what is gone reads as zeros and nothing crashes.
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

/* Whether a read has gone past the end of the file. */
bool mapping_has_shrunk(const struct mapping *mapping);
