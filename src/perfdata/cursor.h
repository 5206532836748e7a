/*
 * The one way that bytes from a recording are read: in bounds, and in the writer's byte order.
 * A read past the end yields zeros and sets `overrun`, so a parser checks once, when it is done.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const uint8_t *at;
	const uint8_t *end;
	bool swapped;
	bool overrun;
};

/* Borrowed bytes, which need not end in NUL. */
struct span {
	const char *text;
	size_t length;
};

static inline bool span_is(struct span span, const char *text)
{
	return span.length == strlen(text) && !memcmp(span.text, text, span.length);
}

static inline struct cursor cursor_over(const void *bytes, size_t size, bool swapped)
{
	return (struct cursor){ bytes, (const uint8_t *)bytes + size, swapped, false };
}

static inline size_t cursor_left(const struct cursor *cur)
{
	return (size_t)(cur->end - cur->at);
}

static inline bool cursor_skip(struct cursor *cur, uint64_t size)
{
	if (G_UNLIKELY(size > cursor_left(cur))) {
		cur->at = cur->end;
		cur->overrun = true;
		return false;
	}
	cur->at += size;
	return true;
}

/* Takes the next @size bytes as a cursor of their own. */
static inline struct cursor cursor_take(struct cursor *cur, uint64_t size)
{
	const uint8_t *start = cur->at;
	const bool fits = cursor_skip(cur, size);

	return (struct cursor){ start, fits ? cur->at : start, cur->swapped, !fits };
}

static inline struct cursor cursor_take_array(struct cursor *cur, uint64_t count, uint64_t each)
{
	uint64_t size;

	return cursor_take(cur, __builtin_mul_overflow(count, each, &size) ? UINT64_MAX : size);
}

/* The @size bytes that lie @offset bytes ahead; @cur does not move. */
static inline struct cursor cursor_slice(struct cursor cur, uint64_t offset, uint64_t size)
{
	return cursor_take(&cur, cursor_skip(&cur, offset) ? size : UINT64_MAX);
}

static inline void cursor_copy(struct cursor *cur, void *out, size_t size)
{
	if (cursor_skip(cur, size))
		memcpy(out, cur->at - size, size);
	else
		memset(out, 0, size);
}

static inline uint8_t cursor_u8(struct cursor *cur)
{
	uint8_t value;

	cursor_copy(cur, &value, sizeof value);
	return value;
}

static inline uint16_t cursor_u16(struct cursor *cur)
{
	uint16_t value;

	cursor_copy(cur, &value, sizeof value);
	return G_UNLIKELY(cur->swapped) ? __builtin_bswap16(value) : value;
}

static inline uint32_t cursor_u32(struct cursor *cur)
{
	uint32_t value;

	cursor_copy(cur, &value, sizeof value);
	return G_UNLIKELY(cur->swapped) ? __builtin_bswap32(value) : value;
}

static inline uint64_t cursor_u64(struct cursor *cur)
{
	uint64_t value;

	cursor_copy(cur, &value, sizeof value);
	return G_UNLIKELY(cur->swapped) ? __builtin_bswap64(value) : value;
}

/* Takes a field of @size bytes, and yields the text before its first NUL. */
static inline struct span cursor_text(struct cursor *cur, uint64_t size)
{
	const struct cursor field = cursor_take(cur, size);
	const char *text = (const char *)field.at;

	return (struct span){ text, strnlen(text, cursor_left(&field)) };
}

/* Takes text up to and including its NUL. */
static inline struct span cursor_string(struct cursor *cur)
{
	return cursor_text(cur, strnlen((const char *)cur->at, cursor_left(cur)) + 1);
}
