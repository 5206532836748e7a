/* The bytes of one file or stream, without any gzip, xz, bzip2 or zstd around them. */
#pragma once

#include <time.h>

#include "perfdata/cursor.h"

struct input {
	char *name;      /* for messages */
	char *directory; /* where the file lies; NULL for a stream */
	struct timespec saved;
	uint64_t size;  /* of a plain file; else 0 */
	uint64_t given; /* bytes so far, before any wrapper is taken off */
	bool wrapped;
	bool is_live;

	/*
	 * What has been read and not used. The bytes stay where they are until the input is freed.
	 */
	struct cursor bytes;
	bool ended;   /* there are no more than those */
	char *damage; /* why the stream ended early, or NULL */

	struct input_source *source;
};

/* A file, a directory with a `data` file, or "-". Reads nothing that could block. */
struct input *input_open(const char *path, GError **error);

/* One of a directory's data.N files: bare records, all in `bytes`. */
struct input *input_open_part(const char *path, GError **error);

/* A live capture. Takes over @fd. */
struct input *input_from_stream(int fd, const char *name);
struct input *input_from_bytes(const void *bytes, size_t size, const char *name);
void input_free(struct input *input);

/*
 * Adds to `bytes`, or sets `ended`. Waits for that, unless @stop_fd is readable, which ends it too.
 */
bool input_read_more(struct input *input, int stop_fd, GError **error);

/* Reads no more, which a pipe's writer learns. */
void input_abandon(struct input *input);

/* Whether the file has been cut or written over since it was opened. Any thread may ask. */
bool input_has_changed(const struct input *input);

/* A GEqualFunc: whether both inputs are the same file on disk. */
gboolean input_is_same(gconstpointer a, gconstpointer b);
