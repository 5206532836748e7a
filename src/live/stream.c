#include "config.h"

#include "live/stream.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "perfdata/storage.h"

enum {
	KERNEL_PID = -1,
	PIPE_SIZE = 1 << 20,
};

int stream_open(struct stream *stream)
{
	int ends[2] = { -1, -1 };

	*stream = (struct stream){ .pending.bytes = g_byte_array_new(), .file.fd = -1 };
	if (!pipe2(ends, O_CLOEXEC))
		fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
	stream->pipe_fd = ends[1];
	return ends[0];
}

void stream_close(struct stream *stream)
{
	outfile_clear(&stream->file);
	close_fd(&stream->pipe_fd);
	g_clear_pointer(&stream->pending.bytes, g_byte_array_unref);
	g_clear_error(&stream->file_error);
}

static void put_attr(struct encoder *out, const struct attr *attr)
{
	const size_t start = encode_record_start(out, RECORD_ATTR, 0);

	encode_attr(out, attr);
	encode_ids(out, attr);
	encode_record_end(out, start);
}

/* It follows its record, whose size cannot hold it. */
static void put_tracing_data(struct encoder *out, GBytes *data)
{
	const size_t size = g_bytes_get_size(data);
	const size_t padding = -size % sizeof(uint64_t);
	const size_t start = encode_record_start(out, RECORD_TRACING_DATA, 0);

	encode_u32(out, (uint32_t)(size + padding));
	encode_u32(out, 0);
	encode_record_end(out, start);
	encode_bytes(out, g_bytes_get_data(data, NULL), size);
	encode_zeros(out, padding);
}

static void put_feature(struct encoder *out, enum feature feature,
			const struct recording_info *info, const GPtrArray *attrs)
{
	const size_t start = encode_record_start(out, RECORD_FEATURE, 0);

	encode_u64(out, feature);
	if (encode_feature(out, feature, info, attrs))
		encode_record_end(out, start);
	else
		g_byte_array_set_size(out->bytes, (guint)start);
}

void stream_put_head(struct stream *stream, const struct recording_info *info,
		     const GPtrArray *attrs)
{
	struct encoder *out = &stream->pending;

	encode_u64(out, MAGIC_V2);
	encode_u64(out, PIPE_HEADER_SIZE);
	for (unsigned i = 0; i < attrs->len; i++)
		put_attr(out, attrs->pdata[i]);
	for (enum feature feature = FEATURE_HOSTNAME; feature <= FEATURE_CLOCK_DATA; feature++)
		put_feature(out, feature, info, attrs);
	if (info->tracing_data)
		put_tracing_data(out, info->tracing_data);
	encode_feature(out, FEATURE_BUILD_ID, info, attrs);
}

void stream_put_record(struct stream *stream, const struct perf_event_header *record)
{
	encode_bytes(&stream->pending, record, record->size);
}

/* No task wrote it, which is how a reader knows it for a made-up record. */
static void end_record(struct encoder *out, size_t start, uint64_t time)
{
	const struct trailer trailer = { .stamp.time = time, .id = CLOCK_EVENT_ID };

	encode_record_pad(out, start);
	encode_bytes(out, &trailer, sizeof trailer);
	encode_record_end(out, start);
}

static void encode_pair(struct encoder *out, int32_t first, int32_t second)
{
	encode_u32(out, (uint32_t)first);
	encode_u32(out, (uint32_t)second);
}

void stream_put_birth(struct stream *stream, uint64_t time, int32_t pid, int32_t tid,
		      int32_t parent)
{
	struct encoder *out = &stream->pending;
	const size_t start = encode_record_start(out, PERF_RECORD_FORK, PERF_RECORD_MISC_FORK_EXEC);

	encode_pair(out, pid, parent);
	encode_pair(out, tid, parent);
	encode_u64(out, 0);
	end_record(out, start, time);
}

void stream_put_exit(struct stream *stream, uint64_t time, int32_t pid, int32_t tid)
{
	struct encoder *out = &stream->pending;
	const size_t start = encode_record_start(out, PERF_RECORD_EXIT, 0);

	encode_pair(out, pid, 0);
	encode_pair(out, tid, 0);
	encode_u64(out, time);
	end_record(out, start, time);
}

void stream_put_name(struct stream *stream, uint64_t time, int32_t pid,
		     const struct proc_thread *thread)
{
	struct encoder *out = &stream->pending;
	const size_t start = encode_record_start(out, PERF_RECORD_COMM, 0);

	encode_pair(out, pid, thread->tid);
	encode_text(out, thread->name);
	end_record(out, start, time);
}

static void put_map(struct encoder *out, uint64_t time, int32_t pid, const struct proc_map *map,
		    uint16_t misc)
{
	const size_t start = encode_record_start(
		out, PERF_RECORD_MMAP2,
		misc | (map->protection & PROT_EXEC ? 0 : PERF_RECORD_MISC_MMAP_DATA));

	encode_pair(out, pid, pid == KERNEL_PID ? 0 : pid);
	encode_u64(out, map->range.start);
	encode_u64(out, map->range.end - map->range.start);
	encode_u64(out, map->offset);
	encode_u32(out, map->major);
	encode_u32(out, map->minor);
	encode_u64(out, map->inode);
	encode_u64(out, 0); /* the inode's generation */
	encode_u32(out, map->protection);
	encode_u32(out, map->shared ? MAP_SHARED : MAP_PRIVATE);
	encode_text(out, strlen(map->path) < PATH_MAX ? map->path : "//toolong");
	end_record(out, start, time);
}

void stream_put_map(struct stream *stream, uint64_t time, int32_t pid, const struct proc_map *map,
		    bool timed_out)
{
	put_map(&stream->pending, time, pid, map,
		PERF_RECORD_MISC_USER | (timed_out ? PERF_RECORD_MISC_PROC_MAP_PARSE_TIMEOUT : 0));
}

void stream_put_kernel_map(struct stream *stream, const struct proc_map *map)
{
	put_map(&stream->pending, 0, KERNEL_PID, map, PERF_RECORD_MISC_KERNEL);
}

void stream_put_mark(struct stream *stream, uint64_t time, int32_t pid, struct range range,
		     const char *path)
{
	if (!range_is_empty(range))
		stream_put_map(stream, time, pid,
			       &(struct proc_map){ .range = range, .path = path }, false);
}

void stream_send(struct stream *stream)
{
	GByteArray *bytes = stream->pending.bytes;

	if (stream->file.fd >= 0 && !stream->file_error)
		outfile_append(&stream->file, bytes->data, bytes->len, &stream->file_error);
	if (!write_all(stream->pipe_fd, bytes->data, bytes->len))
		stream->reader_gone = true;
	g_byte_array_set_size(bytes, 0);
}

void stream_end_round(struct stream *stream)
{
	const bool has_records = stream->pending.bytes->len;

	if (!has_records && !stream->round_owed)
		return;
	stream->round_owed = has_records;
	encode_round(&stream->pending);
	stream_send(stream);
}
