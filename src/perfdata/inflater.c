#include "config.h"

#include <zstd.h>

#include "perfdata/inflater.h"
#include "perfdata/spool.h"

enum {
	BUFFER_SIZE = 1 << 20,
};

struct inflater {
	ZSTD_DStream *stream; /* NULL until the first payload */
	void *buffer;
	struct spool *spool;
	struct cursor unused;
};

bool inflater_recognizes(struct cursor payload)
{
	payload.swapped = G_BYTE_ORDER == G_BIG_ENDIAN;
	return cursor_u32(&payload) == ZSTD_MAGICNUMBER;
}

struct inflater *inflater_new(void)
{
	struct inflater *inflater = g_new0(struct inflater, 1);

	inflater->spool = spool_new(false);
	inflater_restart(inflater);
	return inflater;
}

void inflater_restart(struct inflater *inflater)
{
	g_clear_pointer(&inflater->stream, ZSTD_freeDStream);
	g_clear_pointer(&inflater->buffer, g_free);
	inflater->unused = cursor_over("", 0, false);
}

void inflater_free(struct inflater *inflater)
{
	inflater_restart(inflater);
	spool_free(inflater->spool);
	g_free(inflater);
}

enum inflate_result inflater_step(struct inflater *inflater, struct cursor *payload, uint64_t given,
				  struct cursor **bytes, GError **error)
{
	if (!inflater->stream) {
		inflater->stream = ZSTD_createDStream();
		inflater->buffer = g_malloc(BUFFER_SIZE);
	}

	ZSTD_inBuffer in = { payload->at, cursor_left(payload), 0 };
	ZSTD_outBuffer out = { inflater->buffer, BUFFER_SIZE, 0 };

	if (ZSTD_isError(ZSTD_decompressStream(inflater->stream, &out, &in)))
		return INFLATE_DAMAGED;
	cursor_skip(payload, in.pos);

	if (out.pos) {
		const size_t size = inflater_left(inflater) + out.pos;

		if (!spool_write(inflater->spool, out.dst, out.pos, given, error))
			return INFLATE_FAILED;

		const uint8_t *tail = spool_tail(inflater->spool, size, error);

		if (!tail)
			return INFLATE_FAILED;
		inflater->unused = cursor_over(tail, size, payload->swapped);
	}
	*bytes = &inflater->unused;
	return cursor_left(payload) || out.pos == out.size ? INFLATE_MORE : INFLATE_DONE;
}

size_t inflater_left(const struct inflater *inflater)
{
	return cursor_left(&inflater->unused);
}
