/* An event in eight bytes: where its record lies, and which attr describes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Linux hands out addresses above 48 bits only to programs that ask for them. */
struct entry {
	uint64_t address : 48;
	uint64_t attr : 15;
	uint64_t closing : 1; /* see struct record */
};

static inline const uint8_t *entry_bytes(struct entry entry)
{
	return (const uint8_t *)(uintptr_t)entry.address; /* NOLINT(performance-no-int-to-ptr) */
}
