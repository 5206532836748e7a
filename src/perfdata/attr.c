#include "config.h"

#include <inttypes.h>
#include <stddef.h>

#include "base/hash.h"
#include "perfdata/attr.h"

static const char *const hardware_names[] = {
	"cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branches",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

static const char *const software_names[] = {
	"cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
	"minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
};

static char *default_name(const struct perf_event_attr *raw)
{
	const uint64_t config = raw->config;
	const char *modifier = raw->exclude_kernel ? ":u" : raw->exclude_user ? ":k" : "";

	if (raw->type == PERF_TYPE_HARDWARE && config < G_N_ELEMENTS(hardware_names))
		return g_strconcat(hardware_names[config], modifier, NULL);
	if (raw->type == PERF_TYPE_SOFTWARE && config < G_N_ELEMENTS(software_names))
		return g_strconcat(software_names[config], modifier, NULL);
	if (raw->type == PERF_TYPE_TRACEPOINT)
		return g_strdup_printf("tracepoint/%" PRIu64, config);
	return g_strdup_printf("type%u/0x%" PRIx64, raw->type, config);
}

static uint8_t mirror(uint8_t bits)
{
	uint8_t mirrored = 0;

	for (int bit = 0; bit < 8; bit++)
		mirrored |= ((bits >> bit) & 1) << (7 - bit);
	return mirrored;
}

/* Bit-fields stay in their bytes across byte orders, but fill each from the other end. */
static void read_flags(struct cursor *cur, struct perf_event_attr *raw)
{
	uint8_t *flags = (uint8_t *)raw + offsetof(struct perf_event_attr, read_format) + 8;

	for (int i = 0; i < 8; i++)
		flags[i] = cur->swapped ? mirror(cursor_u8(cur)) : cursor_u8(cur);
}

static void read_fields(struct cursor *cur, struct perf_event_attr *raw)
{
	raw->type = cursor_u32(cur);
	raw->size = cursor_u32(cur);
	raw->config = cursor_u64(cur);
	raw->sample_period = cursor_u64(cur);
	raw->sample_type = cursor_u64(cur);
	raw->read_format = cursor_u64(cur);
	read_flags(cur, raw);
	raw->wakeup_events = cursor_u32(cur);
	raw->bp_type = cursor_u32(cur);
	raw->config1 = cursor_u64(cur);
	raw->config2 = cursor_u64(cur);
	raw->branch_sample_type = cursor_u64(cur);
	raw->sample_regs_user = cursor_u64(cur);
	raw->sample_stack_user = cursor_u32(cur);
	raw->clockid = (int32_t)cursor_u32(cur);
	raw->sample_regs_intr = cursor_u64(cur);
	raw->aux_watermark = cursor_u32(cur);
	raw->sample_max_stack = cursor_u16(cur);
}

/* The bytes that those of @fields take which the attr samples. Each takes 8. */
static uint8_t size_of(const struct attr *attr, uint64_t fields)
{
	return 8 * __builtin_popcountll(attr->raw.sample_type & fields);
}

static void lay_out(struct attr *attr)
{
	const uint64_t before_time = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	const uint64_t before_id = before_time | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
	const uint64_t from_id = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
	const uint64_t from_time = PERF_SAMPLE_TIME | from_id | PERF_SAMPLE_IDENTIFIER;
	const bool identifier = attr_samples(attr, PERF_SAMPLE_IDENTIFIER);

	attr->sample_time_offset = size_of(attr, before_time);
	attr->sample_id_offset = identifier ? 0 : size_of(attr, before_id);
	attr->sample_head_size = size_of(attr, before_id | from_id | PERF_SAMPLE_PERIOD);
	if (attr->raw.sample_id_all) {
		attr->trailer_size = size_of(attr, PERF_SAMPLE_TID | from_time);
		attr->trailer_time_offset = size_of(attr, from_time);
		attr->trailer_id_offset = identifier ? 8 : size_of(attr, from_id);
	}
}

struct attr *attr_parse(struct cursor cur)
{
	struct attr *attr = g_new0(struct attr, 1);

	read_fields(&cur, &attr->raw);
	attr->swapped = cur.swapped;
	attr->name = default_name(&attr->raw);
	attr->ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	lay_out(attr);
	return attr;
}

void attr_free(struct attr *attr)
{
	g_array_unref(attr->ids);
	g_free(attr->name);
	g_free(attr);
}

guint attr_hash(gconstpointer data)
{
	const struct attr *attr = data;

	return (guint)hash_mix(attr->raw.config,
			       attr->ids->len ? g_array_index(attr->ids, uint64_t, 0) : 0);
}

gboolean attr_equal(gconstpointer first, gconstpointer second)
{
	const struct attr *a = first;
	const struct attr *b = second;

	return a->swapped == b->swapped && a->ids->len == b->ids->len &&
	       (!a->ids->len ||
		!memcmp(a->ids->data, b->ids->data, a->ids->len * sizeof(uint64_t))) &&
	       !memcmp((const char *)&a->raw, (const char *)&b->raw, sizeof a->raw);
}
