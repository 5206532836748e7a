#include "config.h"

#include <sys/stat.h>

#include "perfdata/record.h"

enum {
	/* The same on every architecture that perf records, whatever ours has. */
	RECORDED_MAP_SHARED = 1,
	RECORDED_MAP_HUGETLB = 0x40000,
	RECORDED_FORMAT_LOST = 1 << 4,
	RECORDED_BRANCH_HW_INDEX = 1 << 17,
	RECORDED_BRANCH_COUNTERS = 1 << 19,
};

static const char *const type_names[] = {
	NULL,
	"MMAP",
	"LOST",
	"COMM",
	"EXIT",
	"THROTTLE",
	"UNTHROTTLE",
	"FORK",
	"READ",
	"SAMPLE",
	"MMAP2",
	"AUX",
	"ITRACE_START",
	"LOST_SAMPLES",
	"SWITCH",
	"SWITCH_CPU_WIDE",
	"NAMESPACES",
	"KSYMBOL",
	"BPF_EVENT",
	"CGROUP",
	"TEXT_POKE",
	"AUX_OUTPUT_HW_ID",
	"CALLCHAIN_DEFERRED",
};

const char *record_type_name(uint32_t type)
{
	return type < G_N_ELEMENTS(type_names) ? type_names[type] : NULL;
}

static enum cpu_mode mode_of(uint16_t misc)
{
	static const enum cpu_mode modes[PERF_RECORD_MISC_CPUMODE_MASK + 1] = {
		[PERF_RECORD_MISC_KERNEL] = MODE_KERNEL,
		[PERF_RECORD_MISC_USER] = MODE_USER,
		[PERF_RECORD_MISC_GUEST_KERNEL] = MODE_GUEST_KERNEL,
		[PERF_RECORD_MISC_GUEST_USER] = MODE_GUEST_USER,
	};

	return modes[misc & PERF_RECORD_MISC_CPUMODE_MASK];
}

static inline uint64_t optional_u64(struct cursor *cur, uint64_t present)
{
	return present ? cursor_u64(cur) : 0;
}

static inline void parse_ids(struct cursor *cur, struct record *out)
{
	out->pid = (int32_t)cursor_u32(cur);
	out->tid = (int32_t)cursor_u32(cur);
}

/* ID, STREAM_ID and CPU, which samples and trailers have in the same order. */
static inline void parse_cpu(struct cursor *cur, uint64_t fields, struct record *out)
{
	optional_u64(cur, fields & PERF_SAMPLE_ID);
	optional_u64(cur, fields & PERF_SAMPLE_STREAM_ID);
	if (fields & PERF_SAMPLE_CPU) {
		out->cpu = (int32_t)cursor_u32(cur);
		cursor_skip(cur, 4);
	}
}

static inline void parse_sample(struct cursor *cur, struct record *out)
{
	const struct perf_event_attr *raw = &out->attr->raw;
	const uint64_t fields = raw->sample_type;

	optional_u64(cur, fields & PERF_SAMPLE_IDENTIFIER);
	out->sample.ip = optional_u64(cur, fields & PERF_SAMPLE_IP);
	if (fields & PERF_SAMPLE_TID)
		parse_ids(cur, out);
	optional_u64(cur, fields & PERF_SAMPLE_TIME);
	out->sample.addr = optional_u64(cur, fields & PERF_SAMPLE_ADDR);
	parse_cpu(cur, fields, out);
	if (fields & PERF_SAMPLE_PERIOD)
		out->sample.period = cursor_u64(cur);
	else
		out->sample.period = raw->freq ? 1 : raw->sample_period;
	out->sample.rest = cursor_take(cur, cursor_left(cur));
}

/*
 * Names the writing task, and tells whether the trailer is the blank one of a synthesized record.
 */
static inline bool parse_trailer(struct cursor body, uint32_t type, struct record *out)
{
	const struct attr *attr = out->attr;

	if (!attr->trailer_size ||
	    cursor_left(&body) < record_minimum_size(type) + attr->trailer_size)
		return false;
	cursor_skip(&body, cursor_left(&body) - attr->trailer_size);
	if (attr_samples(attr, PERF_SAMPLE_TID))
		parse_ids(&body, out);
	optional_u64(&body, attr_samples(attr, PERF_SAMPLE_TIME));
	parse_cpu(&body, attr->raw.sample_type, out);
	return (out->pid == 0 && out->tid == 0) ||
	       (attr_samples(attr, PERF_SAMPLE_TIME) && !out->time);
}

static inline void parse_identity(struct cursor *cur, uint16_t misc, struct file_identity *out)
{
	if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		const uint8_t size = cursor_u8(cur);

		out->build_id.size = MIN(size, BUILD_ID_MAX);
		cursor_skip(cur, 3);
		cursor_copy(cur, out->build_id.bytes, out->build_id.size);
		cursor_skip(cur, BUILD_ID_MAX - out->build_id.size);
		return;
	}
	out->major = cursor_u32(cur);
	out->minor = cursor_u32(cur);
	out->inode = cursor_u64(cur);
	out->generation = cursor_u64(cur);
}

static inline void parse_protection(struct cursor *cur, struct map_record *out)
{
	struct cursor ahead = *cur;

	/* RHEL 7.0 has the name here. No protection has three bytes that could start one. */
	if (cursor_u8(&ahead) >= ' ' && cursor_u8(&ahead) && cursor_u8(&ahead))
		return;

	const uint32_t prot = cursor_u32(cur);
	const uint32_t flags = cursor_u32(cur);

	/* perf inject --jit writes its file's mode in place of the protection. */
	if ((prot || flags) && !S_ISREG(prot))
		out->perms = (prot & (PERM_READ | PERM_WRITE | PERM_EXEC)) |
			     (flags & RECORDED_MAP_SHARED ? PERM_SHARED : 0);
	out->huge = flags & RECORDED_MAP_HUGETLB;
}

static inline void parse_map(struct cursor *cur, uint16_t misc, struct record *out)
{
	struct map_record *map = &out->map;

	parse_ids(cur, out);
	map->start = cursor_u64(cur);
	map->length = cursor_u64(cur);
	map->offset = cursor_u64(cur);
	map->identity = (struct file_identity){ 0 };
	map->perms = misc & PERF_RECORD_MISC_MMAP_DATA ? PERM_READ : PERM_READ | PERM_EXEC;
	map->huge = false;
	map->timed_out = misc & PERF_RECORD_MISC_PROC_MAP_PARSE_TIMEOUT;
	if (out->type == PERF_RECORD_MMAP2) {
		parse_identity(cur, misc, &map->identity);
		parse_protection(cur, map);
	}
	map->path = cursor_text(cur, cursor_left(cur));
}

static inline void parse_task(struct cursor *cur, uint16_t misc, struct record *out)
{
	out->pid = (int32_t)cursor_u32(cur);
	out->task.ppid = (int32_t)cursor_u32(cur);
	out->tid = (int32_t)cursor_u32(cur);
	out->task.ptid = (int32_t)cursor_u32(cur);
	out->task.fork_exec = misc & PERF_RECORD_MISC_FORK_EXEC || out->type == RECORD_FORK_USER;

	/* The kernel always gives a time here, once the field exists at all. */
	const bool blank_time = cursor_left(cur) >= 8 && !cursor_u64(cur);

	out->synthesized = out->type != PERF_RECORD_EXIT && (blank_time || out->task.fork_exec);
	if (out->type == RECORD_FORK_USER)
		out->type = PERF_RECORD_FORK;
}

static inline void parse_ksymbol(struct cursor *cur, struct ksymbol_record *out)
{
	out->start = cursor_u64(cur);
	out->length = cursor_u32(cur);
	cursor_skip(cur, 2);
	out->unregister = cursor_u16(cur) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	out->name = cursor_text(cur, cursor_left(cur));
}

static inline void parse_deferred(struct cursor *cur, struct deferred_record *out)
{
	out->cookie = cursor_u64(cur);

	const uint64_t count = cursor_u64(cur);

	out->chain = cursor_take_array(cur, count, 8);
}

static inline void parse_sideband(struct cursor *cur, uint16_t misc, struct record *out)
{
	const bool blank_trailer = parse_trailer(*cur, out->type, out);

	switch (out->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		parse_map(cur, misc, out);
		out->synthesized = blank_trailer && (out->pid || !out->time);
		break;
	case PERF_RECORD_COMM:
		parse_ids(cur, out);
		out->comm.name = cursor_text(cur, cursor_left(cur));
		out->comm.exec = misc & PERF_RECORD_MISC_COMM_EXEC;
		out->synthesized = blank_trailer && (out->pid || !out->time);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
	case RECORD_FORK_USER:
		parse_task(cur, misc, out);
		break;
	case PERF_RECORD_LOST:
		cursor_skip(cur, 8);
		out->lost = cursor_u64(cur);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		out->lost = cursor_u64(cur);
		break;
	case PERF_RECORD_NAMESPACES:
		parse_ids(cur, out);
		break;
	case PERF_RECORD_KSYMBOL:
		parse_ksymbol(cur, &out->ksymbol);
		break;
	case RECORD_DEFERRED_CHAIN:
		parse_deferred(cur, &out->deferred);
		break;
	default:
		break;
	}
}

static inline bool parse(const uint8_t *bytes, const struct attr *attr, bool swapped,
			 struct record *out)
{
	struct cursor start = cursor_over(bytes, RECORD_HEADER_SIZE, swapped);
	const struct record_header header = record_parse_header(&start);
	struct cursor cur = cursor_over(bytes, header.size, swapped);

	cursor_skip(&cur, RECORD_HEADER_SIZE);
	out->type = header.type;
	out->mode = mode_of(header.misc);
	out->attr = attr;
	out->time = record_peek_time(header.type, cur, attr);
	out->pid = out->tid = out->cpu = -1;
	out->synthesized = out->closing = false;
	out->map.path = (struct span){ "", 0 };
	out->comm.name = (struct span){ "", 0 };
	out->ksymbol.name = (struct span){ "", 0 };
	out->sample.rest = cursor_take(&cur, 0);
	if (header.type == PERF_RECORD_SAMPLE)
		parse_sample(&cur, out);
	else
		parse_sideband(&cur, header.misc, out);
	return !cur.overrun;
}

/* Flattened, the cursor lives in registers, and no field has to ask for the byte order. */
__attribute__((flatten)) bool record_parse(const uint8_t *bytes, const struct attr *attr,
					   struct record *out)
{
	return G_UNLIKELY(attr->swapped) ? parse(bytes, attr, true, out)
					 : parse(bytes, attr, false, out);
}

static void skip_counter_values(struct cursor *cur, uint64_t format)
{
	const uint64_t times = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	const uint64_t count = format & PERF_FORMAT_GROUP ? cursor_u64(cur) : 1;
	const uint64_t words =
		1 + __builtin_popcountll(format & (PERF_FORMAT_ID | RECORDED_FORMAT_LOST));

	cursor_take_array(cur, __builtin_popcountll(format & times), 8);
	cursor_take_array(cur, count, 8 * words);
}

static void skip_branches(struct cursor *cur, uint64_t type)
{
	const uint64_t count = cursor_u64(cur);

	optional_u64(cur, type & RECORDED_BRANCH_HW_INDEX);
	cursor_take_array(cur, count, type & RECORDED_BRANCH_COUNTERS ? 32 : 24);
}

bool sample_parse_extras(const struct record *sample, struct sample_extras *out)
{
	const struct attr *attr = sample->attr;
	struct cursor cur = sample->sample.rest;

	out->chain = out->raw = cursor_take(&cur, 0);
	out->stack_dump_size = 0;
	if (attr_samples(attr, PERF_SAMPLE_READ))
		skip_counter_values(&cur, attr->raw.read_format);
	if (attr_samples(attr, PERF_SAMPLE_CALLCHAIN)) {
		const uint64_t count = cursor_u64(&cur);

		out->chain = cursor_take_array(&cur, count, 8);
	}
	if (attr_samples(attr, PERF_SAMPLE_RAW)) {
		const uint32_t size = cursor_u32(&cur);

		out->raw = cursor_take(&cur, size);
	}
	if (!attr_samples(attr, PERF_SAMPLE_STACK_USER))
		return !cur.overrun;

	if (attr_samples(attr, PERF_SAMPLE_BRANCH_STACK))
		skip_branches(&cur, attr->raw.branch_sample_type);
	if (attr_samples(attr, PERF_SAMPLE_REGS_USER) && cursor_u64(&cur))
		cursor_take_array(&cur, __builtin_popcountll(attr->raw.sample_regs_user), 8);

	const uint64_t room = cursor_u64(&cur);

	if (room && cursor_skip(&cur, room))
		out->stack_dump_size = cursor_u64(&cur);
	return !cur.overrun;
}
