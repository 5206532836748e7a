/* The pieces of a perf.data, as bytes: what both layouts have in common. */
#pragma once

#include "perfdata/info.h"

enum {
	ENCODED_ATTR_SIZE = 128, /* perf refuses a larger one than its own, and this is 6.1's */
};

struct encoder {
	GByteArray *bytes;
	bool swapped; /* numbers are written in the other byte order */
};

void encode_bytes(struct encoder *out, const void *bytes, size_t size);
void encode_zeros(struct encoder *out, size_t size);
void encode_u32(struct encoder *out, uint32_t value);
void encode_u64(struct encoder *out, uint64_t value);

/* With its NUL. */
void encode_text(struct encoder *out, const char *text);

/* Returns where the record starts, for encode_record_end(). */
size_t encode_record_start(struct encoder *out, uint32_t type, uint16_t misc);

/* Pads the record to a multiple of 8 bytes. */
void encode_record_pad(struct encoder *out, size_t start);

/* Pads it and fills in its size. One that is too long for a record is taken back. */
void encode_record_end(struct encoder *out, size_t start);

void encode_round(struct encoder *out);
void encode_attr(struct encoder *out, const struct attr *attr);
void encode_ids(struct encoder *out, const struct attr *attr);

/* Writes the feature's section. False, with nothing written, if there is nothing to say. */
bool encode_feature(struct encoder *out, enum feature feature, const struct recording_info *info,
		    const GPtrArray *attrs);
