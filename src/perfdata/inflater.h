/* Decompresses the payloads of perf record -z: one endless zstd frame, cut anywhere. */
#pragma once

#include "perfdata/cursor.h"

struct inflater;

enum inflate_result {
	INFLATE_DONE, /* with this payload */
	INFLATE_MORE,
	INFLATE_DAMAGED,
	INFLATE_FAILED, /* the error says why */
};

/* Whether @payload starts a stream. */
bool inflater_recognizes(struct cursor payload);

/* What it yields stays where it is until it is freed. */
struct inflater *inflater_new(void);
void inflater_free(struct inflater *inflater);

/* Begins another stream. */
void inflater_restart(struct inflater *inflater);

/*
 * Decompresses some of @payload. Unless that fails, @bytes points to the inflater's own cursor over
 * all that is not yet used: what the caller leaves in it comes first next time. @given is
 * the size of the input so far.
 */
enum inflate_result inflater_step(struct inflater *inflater, struct cursor *payload, uint64_t given,
				  struct cursor **bytes, GError **error);

size_t inflater_left(const struct inflater *inflater);
