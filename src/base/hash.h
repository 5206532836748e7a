/* Hashing for 64-bit keys, whose upper half GLib's own functions drop. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ (hash >> 32);
}

/* A GHashFunc for keys that start with a uint64_t. */
static inline guint hash_u64(gconstpointer key)
{
	return (guint)hash_mix(0, *(const uint64_t *)key);
}
