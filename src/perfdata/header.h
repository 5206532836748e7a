/* The header that a recording starts with. */
#pragma once

#include "perfdata/cursor.h"
#include "perfdata/format.h"

enum {
	/* Enough of a file to tell what it is, if it is no recording. */
	HEADER_SNIFF_SIZE = 512,
};

struct section {
	uint64_t offset;
	uint64_t size;
};

struct header {
	bool swapped;
	bool is_pipe; /* then the rest is 0 */
	uint64_t attr_entry_size;
	struct section attrs;
	struct section data;
	uint64_t features[FEATURE_BITS / 64];
};

bool header_has_magic(struct cursor bytes);

/* If @bytes start no recording, the error says what they seem to be, and what to give instead. */
bool header_parse(struct cursor bytes, struct header *out, GError **error);

static inline bool header_has_feature(const struct header *header, unsigned feature)
{
	return (header->features[feature / 64] >> (feature % 64)) & 1;
}

static inline struct section section_parse(struct cursor *cur)
{
	struct section section;

	section.offset = cursor_u64(cur);
	section.size = cursor_u64(cur);
	return section;
}
