/* What a recording may hold at most. doc/formats.md states these. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
	LIMIT_EVENTS = 1000000000,
	LIMIT_ATTRS = 16384,
	LIMIT_SPOOL_GIB = 64,
	/* Recordings shrink 5 to 50 times; idle stacks, dumped whole, up to about 1,000 times. */
	LIMIT_EXPANSION = 5000,
	LIMIT_EXPANSION_FROM_MIB = 64,
};

/* Each is false past its limit, with an error that names the limit. */

bool bounds_allow_events(uint64_t count, GError **error);
bool bounds_allow_attrs(uint64_t count, GError **error);

/* Whether @size bytes may be spooled, if they came of @given bytes of input. */
bool bounds_allow_spool(uint64_t size, uint64_t given, GError **error);
