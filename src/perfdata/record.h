/* One kernel-type record, decoded. Text and cursors borrow from the recording. */
#pragma once

#include "perfdata/attr.h"

enum {
	BUILD_ID_MAX = 20,
};

struct build_id {
	uint8_t size; /* 0: there is none */
	uint8_t bytes[BUILD_ID_MAX];
};

/* What a map record says of its file. Old MMAP records say nothing: all is 0. */
struct file_identity {
	uint64_t inode;
	uint64_t generation; /* 0 in synthesized records */
	uint32_t major;
	uint32_t minor;
	struct build_id build_id; /* in place of the rest */
};

enum cpu_mode {
	MODE_OTHER,
	MODE_KERNEL,
	MODE_USER,
	MODE_GUEST_KERNEL,
	MODE_GUEST_USER,
};

enum permission {
	PERM_READ = 1,
	PERM_WRITE = 2,
	PERM_EXEC = 4,
	PERM_SHARED = 8,
};

struct map_record {
	uint64_t start;
	uint64_t length;
	uint64_t offset;
	struct span path;
	struct file_identity identity;
	uint8_t perms; /* enum permission */
	bool huge;
	bool timed_out; /* the recorder gave up reading /proc after this map */
};

struct comm_record {
	struct span name;
	bool exec;
};

/* FORK and EXIT. */
struct task_record {
	int32_t ppid;
	int32_t ptid;
	bool fork_exec; /* perf's mark for "do not clone the parent's maps" */
};

struct sample_record {
	uint64_t ip;
	uint64_t addr; /* 0 if not recorded */
	uint64_t period;
	struct cursor rest; /* for sample_parse_extras() */
};

struct ksymbol_record {
	uint64_t start;
	uint32_t length;
	bool unregister;
	struct span name;
};

struct deferred_record {
	uint64_t cookie;
	struct cursor chain;
};

struct record {
	uint32_t type; /* PERF_RECORD_*; FORK_USER reads as a synthesized FORK */
	enum cpu_mode mode;
	const struct attr *attr;
	uint64_t time; /* nanoseconds; 0 if it has none */
	int32_t pid;   /* the task that it is about; -1 if unknown */
	int32_t tid;
	int32_t cpu;      /* -1 if unknown */
	bool synthesized; /* written by the recorder from /proc, not by the kernel */
	bool closing;     /* of a snapshot taken when recording ended */
	/*
	 * Only the part for its type has a meaning. They are no union, and all text is at least
	 * empty, because a file that is written over can change the type behind its reader's back.
	 */
	struct map_record map; /* MMAP and MMAP2 */
	struct comm_record comm;
	struct task_record task;
	struct sample_record sample;
	struct ksymbol_record ksymbol;
	struct deferred_record deferred;
	uint64_t lost; /* LOST and LOST_SAMPLES: how many */
};

struct record_header {
	uint32_t type;
	uint16_t misc;
	uint16_t size; /* with this header */
};

/* The parts of a sample that vary in length. What was not recorded is empty. */
struct sample_extras {
	struct cursor chain; /* 64-bit addresses, innermost first, and PERF_CONTEXT_* markers */
	struct cursor raw;   /* a tracepoint's fields */
	uint64_t stack_dump_size;
};

/* Decodes a record that lies whole at @bytes. False if it is too short for its type. */
bool record_parse(const uint8_t *bytes, const struct attr *attr, struct record *out);

/* False if the sample is cut short; the parts before the cut are still filled in. */
bool sample_parse_extras(const struct record *sample, struct sample_extras *out);

/* perf's name for a record type, such as "MMAP2"; NULL for a type that it does not know. */
const char *record_type_name(uint32_t type);

static inline bool record_is_map(const struct record *record)
{
	return record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;
}

static inline struct record_header record_parse_header(struct cursor *cur)
{
	struct record_header header;

	header.type = cursor_u32(cur);
	header.misc = cursor_u16(cur);
	header.size = cursor_u16(cur);
	return header;
}

/* The least that the body of a record of @type holds, leaving out what its attr adds. */
static inline size_t record_minimum_size(uint32_t type)
{
	switch (type) {
	case PERF_RECORD_MMAP:
		return 33;
	case PERF_RECORD_MMAP2:
		return 57;
	case PERF_RECORD_COMM:
		return 9;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
	case PERF_RECORD_LOST:
	case PERF_RECORD_KSYMBOL:
	case RECORD_FORK_USER:
		return 16;
	default:
		return 0;
	}
}

/* The time by which perf orders a record, from its @body alone; 0 if it has none. */
static inline uint64_t record_peek_time(uint32_t type, struct cursor body, const struct attr *attr)
{
	if (!attr_samples(attr, PERF_SAMPLE_TIME))
		return 0;
	if (type == PERF_RECORD_SAMPLE)
		cursor_skip(&body, attr->sample_time_offset);
	else if (cursor_left(&body) >= record_minimum_size(type) + attr->trailer_size)
		cursor_skip(&body, cursor_left(&body) - attr->trailer_time_offset);
	else
		return 0;

	const uint64_t time = cursor_u64(&body);

	return time == UINT64_MAX ? 0 : time;
}
