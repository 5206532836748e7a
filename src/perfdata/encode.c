#include "config.h"

#include "perfdata/encode.h"

enum {
	STRING_ALIGNMENT = 64,
	CLOCK_DATA_VERSION = 1,
	HOST_PID = -1,
};

void encode_bytes(struct encoder *out, const void *bytes, size_t size)
{
	g_byte_array_append(out->bytes, bytes, (guint)size);
}

void encode_zeros(struct encoder *out, size_t size)
{
	const guint start = out->bytes->len;

	if (size)
		memset(g_byte_array_set_size(out->bytes, start + (guint)size)->data + start, 0,
		       size);
}

static uint16_t ordered_u16(const struct encoder *out, uint16_t value)
{
	return out->swapped ? __builtin_bswap16(value) : value;
}

void encode_u32(struct encoder *out, uint32_t value)
{
	value = out->swapped ? __builtin_bswap32(value) : value;
	encode_bytes(out, &value, sizeof value);
}

void encode_u64(struct encoder *out, uint64_t value)
{
	value = out->swapped ? __builtin_bswap64(value) : value;
	encode_bytes(out, &value, sizeof value);
}

void encode_text(struct encoder *out, const char *text)
{
	encode_bytes(out, text, strlen(text) + 1);
}

size_t encode_record_start(struct encoder *out, uint32_t type, uint16_t misc)
{
	const size_t start = out->bytes->len;
	const uint16_t misc_and_size[] = { ordered_u16(out, misc), 0 };

	encode_u32(out, type);
	encode_bytes(out, misc_and_size, sizeof misc_and_size);
	return start;
}

void encode_record_pad(struct encoder *out, size_t start)
{
	encode_zeros(out, (start - out->bytes->len) % sizeof(uint64_t));
}

void encode_record_end(struct encoder *out, size_t start)
{
	encode_record_pad(out, start);

	const size_t size = out->bytes->len - start;
	const uint16_t field = ordered_u16(out, (uint16_t)size);

	memcpy(out->bytes->data + start + offsetof(struct perf_event_header, size), &field,
	       sizeof field);
	if (size > UINT16_MAX)
		g_byte_array_set_size(out->bytes, (guint)start);
}

void encode_round(struct encoder *out)
{
	encode_record_end(out, encode_record_start(out, RECORD_FINISHED_ROUND, 0));
}

void encode_attr(struct encoder *out, const struct attr *attr)
{
	struct perf_event_attr raw = attr->raw;
	const size_t known = MIN(sizeof raw, ENCODED_ATTR_SIZE);

	raw.size = ENCODED_ATTR_SIZE;

	/* Swapping is its own inverse, so the parser can do it. */
	struct attr *ordered = attr_parse(cursor_over(&raw, sizeof raw, out->swapped));

	encode_bytes(out, &ordered->raw, known);
	encode_zeros(out, ENCODED_ATTR_SIZE - known);
	attr_free(ordered);
}

void encode_ids(struct encoder *out, const struct attr *attr)
{
	for (unsigned i = 0; i < attr->ids->len; i++)
		encode_u64(out, g_array_index(attr->ids, uint64_t, i));
}

static bool encode_string(struct encoder *out, const char *text)
{
	if (!text)
		return false;

	const size_t size = strlen(text) + 1;
	const size_t padding = -size % STRING_ALIGNMENT;

	encode_u32(out, (uint32_t)(size + padding));
	encode_text(out, text);
	encode_zeros(out, padding);
	return true;
}

static bool encode_tracing_data(struct encoder *out, GBytes *data)
{
	if (data)
		encode_bytes(out, g_bytes_get_data(data, NULL), g_bytes_get_size(data));
	return data;
}

/* Each is a record, so the same bytes serve in a pipe. */
static bool encode_build_ids(struct encoder *out, GHashTable *build_ids)
{
	g_autoptr(GList) paths =
		g_list_sort(g_hash_table_get_keys(build_ids), (GCompareFunc)strcmp);

	for (const GList *item = paths; item; item = item->next) {
		const char *path = item->data;
		const struct build_id *id = g_hash_table_lookup(build_ids, path);
		const bool in_kernel = (*path == '[' && !g_str_has_prefix(path, "[vdso")) ||
				       g_str_has_suffix(path, ".ko") || strstr(path, ".ko.");
		const uint16_t mode = in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
		const size_t start =
			encode_record_start(out, RECORD_BUILD_ID, mode | MISC_BUILD_ID_SIZE);

		encode_u32(out, (uint32_t)HOST_PID);
		encode_bytes(out, id->bytes, id->size);
		encode_zeros(out, BUILD_ID_MAX - id->size);
		encode_bytes(out, (uint8_t[4]){ id->size }, 4);
		encode_text(out, path);
		encode_record_end(out, start);
	}
	return paths;
}

/* A bare number is taken for perf's version. */
static bool encode_version(struct encoder *out, const char *writer)
{
	static const char perf[] = "perf ";

	return writer &&
	       encode_string(out, writer + (g_str_has_prefix(writer, perf) ? strlen(perf) : 0));
}

static bool encode_cpus(struct encoder *out, uint32_t cpus)
{
	if (cpus) {
		encode_u32(out, cpus); /* available */
		encode_u32(out, cpus); /* online */
	}
	return cpus;
}

static bool encode_command_line(struct encoder *out, const char *line)
{
	if (line)
		encode_u32(out, 1); /* words */
	return encode_string(out, line);
}

static bool encode_event_names(struct encoder *out, const GPtrArray *attrs)
{
	encode_u32(out, attrs->len);
	encode_u32(out, ENCODED_ATTR_SIZE);
	for (unsigned i = 0; i < attrs->len; i++) {
		const struct attr *attr = attrs->pdata[i];

		encode_attr(out, attr);
		encode_u32(out, attr->ids->len);
		encode_string(out, attr->name);
		encode_ids(out, attr);
	}
	return true;
}

static bool encode_clock_data(struct encoder *out, const struct recording_info *info,
			      const struct attr *first)
{
	if (!info->wall_clock_ns)
		return false;
	encode_u32(out, CLOCK_DATA_VERSION);
	encode_u32(out, (uint32_t)first->raw.clockid);
	encode_u64(out, info->wall_clock_ns);
	encode_u64(out, info->event_clock_ns);
	return true;
}

bool encode_feature(struct encoder *out, enum feature feature, const struct recording_info *info,
		    const GPtrArray *attrs)
{
	switch (feature) {
	case FEATURE_TRACING_DATA:
		return encode_tracing_data(out, info->tracing_data);
	case FEATURE_BUILD_ID:
		return encode_build_ids(out, info->build_ids);
	case FEATURE_HOSTNAME:
		return encode_string(out, info->hostname);
	case FEATURE_OSRELEASE:
		return encode_string(out, info->kernel_release);
	case FEATURE_VERSION:
		return encode_version(out, info->writer);
	case FEATURE_ARCH:
		return encode_string(out, info->arch);
	case FEATURE_NRCPUS:
		return encode_cpus(out, info->cpus);
	case FEATURE_CMDLINE:
		return encode_command_line(out, info->command_line);
	case FEATURE_EVENT_DESC:
		return encode_event_names(out, attrs);
	case FEATURE_CLOCK_DATA:
		return encode_clock_data(out, info, attrs->pdata[0]);
	default:
		return false;
	}
}
