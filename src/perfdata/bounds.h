/* What a recording may hold at most. doc/formats.md states these. */
#pragma once

#include <stdint.h>

enum {
	LIMIT_EVENTS = 1000000000,
	LIMIT_ATTRS = 16384,
	LIMIT_SPOOL_GIB = 64,
};

#define LIMIT_SPOOL_BYTES ((uint64_t)LIMIT_SPOOL_GIB << 30)
