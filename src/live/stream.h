/* What a capture writes: a perf.data in pipe layout, to the reader and perhaps to a file. */
#pragma once

#include "live/layout.h"
#include "live/proc.h"
#include "perfdata/encode.h"
#include "perfdata/outfile.h"

struct stream {
	struct encoder pending;
	int pipe_fd;
	struct outfile file; /* its fd is -1 if there is none */
	bool round_owed;     /* the reader holds each round back until the next one ends */
	bool reader_gone;
	GError *file_error; /* the file holds what came before */
};

/* Returns the reader's end of its pipe; -1 sets errno. Close the stream either way. */
int stream_open(struct stream *stream);

/* Closes both descriptors, without sending what is pending. It may be called again. */
void stream_close(struct stream *stream);

/* All that comes before the first event. */
void stream_put_head(struct stream *stream, const struct recording_info *info,
		     const GPtrArray *attrs);

void stream_put_record(struct stream *stream, const struct perf_event_header *record);

/* Records made up from /proc. Those of the first snapshot have @time 0. */
void stream_put_birth(struct stream *stream, uint64_t time, int32_t pid, int32_t tid,
		      int32_t parent);
void stream_put_exit(struct stream *stream, uint64_t time, int32_t pid, int32_t tid);
void stream_put_name(struct stream *stream, uint64_t time, int32_t pid,
		     const struct proc_thread *thread);
void stream_put_map(struct stream *stream, uint64_t time, int32_t pid, const struct proc_map *map,
		    bool timed_out);
void stream_put_kernel_map(struct stream *stream, const struct proc_map *map);

/* @path is PATH_UNMAPPED or PATH_UNKNOWN. */
void stream_put_mark(struct stream *stream, uint64_t time, int32_t pid, struct range range,
		     const char *path);

void stream_send(struct stream *stream);

/* Sends what is pending. Later records may be a little older than these, but not than earlier. */
void stream_end_round(struct stream *stream);
