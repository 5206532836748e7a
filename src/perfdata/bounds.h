/* What a recording may hold at most. doc/formats.md states these. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
	LIMIT_EVENTS = 1000000000,
	LIMIT_ATTRS = 16384,
	LIMIT_SPOOL_GIB = 64,
	/* Most recordings shrink 5 to 50 times, but whole dumps of an idle stack 2,600 times. */
	LIMIT_EXPANSION = 10000,
	LIMIT_EXPANSION_FROM_MIB = 64,
	/* Events cost memory, and the time of each takes some bits however it is packed. */
	LIMIT_EVENTS_PER_BYTE = 16,
	LIMIT_EVENTS_PER_BYTE_FROM = 4000000,
};

/* Each is false past its limit, with an error that names the limit. */

bool bounds_allow_events(uint64_t count, GError **error);
bool bounds_allow_attrs(uint64_t count, GError **error);

/* @given is how many bytes of input these came of, before any decompression. */
bool bounds_allow_density(uint64_t events, uint64_t given, GError **error);
bool bounds_allow_spool(uint64_t size, uint64_t given, GError **error);
