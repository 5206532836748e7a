#include "config.h"

#include <event-parse.h>

#include "perfdata/info.h"
#include "perfdata/tracing.h"

enum {
	EVENT_UPDATE_NAME = 2,
};

void info_init(struct recording_info *info)
{
	*info = (struct recording_info){
		.build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
	};
}

void info_clear(struct recording_info *info)
{
	g_free(info->writer);
	g_free(info->hostname);
	g_free(info->kernel_release);
	g_free(info->arch);
	g_free(info->command_line);
	g_hash_table_unref(info->build_ids);
	g_clear_pointer(&info->tracing_data, g_bytes_unref);
	g_clear_pointer(&info->tracepoints, tep_free);
}

static struct span take_string(struct cursor *cur)
{
	const uint32_t size = cursor_u32(cur);

	return cursor_text(cur, size);
}

static void set_text(char **field, const char *prefix, struct span text)
{
	if (!text.length)
		return;
	g_free(*field);
	*field = g_strdup_printf("%s%.*s", prefix, (int)MIN(text.length, G_MAXINT), text.text);
}

static void read_command_line(struct recording_info *info, struct cursor *cur)
{
	g_autoptr(GString) line = g_string_new(NULL);
	struct cursor whole = *cur;
	const struct span only = take_string(&whole);

	/* hiperf writes one string, where perf has a count of them. */
	if (only.length && !cursor_left(&whole)) {
		set_text(&info->command_line, "", only);
		return;
	}
	for (uint32_t left = cursor_u32(cur); left && !cur->overrun; left--) {
		const struct span word = take_string(cur);

		if (line->len)
			g_string_append_c(line, ' ');
		g_string_append_len(line, word.text, (gssize)word.length);
	}
	if (!cur->overrun)
		set_text(&info->command_line, "", (struct span){ line->str, line->len });
}

static void name_attr(struct attr *attr, struct span name)
{
	if (!attr || !name.length)
		return;
	set_text(&attr->name, "", name);
	attr->named = true;
}

/* Names nearly always come in the order of the attrs, so the search starts at @likely. */
static struct attr *find_attr(GPtrArray *attrs, uint64_t id, unsigned likely)
{
	for (unsigned i = 0; i < attrs->len; i++) {
		struct attr *attr = attrs->pdata[(likely + i) % attrs->len];

		if (attr->ids->len && g_array_index(attr->ids, uint64_t, 0) == id)
			return attr;
	}
	return NULL;
}

static void read_event_names(GPtrArray *attrs, struct cursor *cur)
{
	const uint32_t count = cursor_u32(cur);
	const uint32_t attr_size = cursor_u32(cur);

	for (uint32_t i = 0; i < MIN(count, attrs->len) && cursor_skip(cur, attr_size); i++) {
		const uint32_t id_count = cursor_u32(cur);
		const struct span name = take_string(cur);
		struct cursor ids = cursor_take_array(cur, id_count, 8);
		struct attr *attr = find_attr(attrs, cursor_u64(&ids), i);
		struct attr *in_place = attrs->pdata[i];

		if (!cur->overrun)
			name_attr(attr || in_place->named ? attr : in_place, name);
	}
}

static void name_tracepoints(const struct recording_info *info, GPtrArray *attrs)
{
	for (unsigned i = 0; i < attrs->len; i++) {
		struct attr *attr = attrs->pdata[i];

		if (attr->named || attr->raw.type != PERF_TYPE_TRACEPOINT)
			continue;

		const struct tep_event *format =
			tep_find_event(info->tracepoints, (int)attr->raw.config);

		if (format) {
			g_free(attr->name);
			attr->name = g_strconcat(format->system, ":", format->name, NULL);
			attr->named = true;
		}
	}
}

static bool read_tracing_data(struct recording_info *info, GPtrArray *attrs, struct cursor cur)
{
	/* The files of one sequence all say the same. */
	if (info->tracepoints)
		return true;
	info->tracing_data = g_bytes_new(cur.at, cursor_left(&cur));
	info->tracepoints = tep_alloc();

	const bool whole = tracing_parse(cur, info->tracepoints);

	name_tracepoints(info, attrs);
	return whole;
}

static bool read_build_id(struct recording_info *info, uint16_t misc, struct cursor body)
{
	const unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct build_id id;

	cursor_skip(&body, 4); /* the machine's pid */
	cursor_copy(&body, id.bytes, sizeof id.bytes);
	id.size = cursor_u8(&body);
	cursor_skip(&body, 3);
	if (!(misc & MISC_BUILD_ID_SIZE) || id.size > BUILD_ID_MAX)
		id.size = BUILD_ID_MAX;

	const struct span path = cursor_text(&body, cursor_left(&body));

	if (!body.overrun && mode != PERF_RECORD_MISC_GUEST_KERNEL &&
	    mode != PERF_RECORD_MISC_GUEST_USER)
		g_hash_table_replace(info->build_ids, g_strndup(path.text, path.length),
				     g_memdup2(&id, sizeof id));
	return !body.overrun;
}

static bool read_build_ids(struct recording_info *info, struct cursor cur)
{
	while (cursor_left(&cur)) {
		const struct record_header header = record_parse_header(&cur);
		const struct cursor body =
			cursor_take(&cur, (uint64_t)header.size - RECORD_HEADER_SIZE);

		if (!read_build_id(info, header.misc, body))
			return false;
	}
	return true;
}

/* Pairs of strings. "event_type_info" has a line "NAME,TYPE,CONFIG" for each attr, in order. */
static void read_simpleperf_meta(struct recording_info *info, GPtrArray *attrs, struct cursor *cur)
{
	while (cursor_left(cur)) {
		const struct span key = cursor_string(cur);
		const struct span value = cursor_string(cur);

		if (span_is(key, "simpleperf_version"))
			set_text(&info->writer, "simpleperf ", value);
		if (!span_is(key, "event_type_info"))
			continue;

		g_autofree char *text = g_strndup(value.text, value.length);
		g_auto(GStrv) lines = g_strsplit(text, "\n", (int)attrs->len + 1);

		for (unsigned i = 0; i < attrs->len && lines[i]; i++)
			name_attr(attrs->pdata[i],
				  (struct span){ lines[i], strcspn(lines[i], ",") });
	}
}

bool info_add_feature(struct recording_info *info, GPtrArray *attrs, uint64_t feature,
		      struct cursor cur)
{
	/* perf writes nothing for what it could not find out. */
	if (!cursor_left(&cur))
		return !cur.overrun;

	switch (feature) {
	case FEATURE_TRACING_DATA:
		return read_tracing_data(info, attrs, cur);
	case FEATURE_BUILD_ID:
		return read_build_ids(info, cur);
	case FEATURE_HOSTNAME:
		set_text(&info->hostname, "", take_string(&cur));
		break;
	case FEATURE_OSRELEASE:
		set_text(&info->kernel_release, "", take_string(&cur));
		break;
	case FEATURE_VERSION: {
		const struct span version = take_string(&cur);
		const bool names_itself = version.length && g_ascii_isalpha(version.text[0]);

		set_text(&info->writer, names_itself ? "" : "perf ", version);
		break;
	}
	case FEATURE_ARCH:
		set_text(&info->arch, "", take_string(&cur));
		break;
	case FEATURE_NRCPUS:
		info->cpus = cursor_u32(&cur);
		break;
	case FEATURE_CMDLINE:
		read_command_line(info, &cur);
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(attrs, &cur);
		break;
	case FEATURE_CLOCK_DATA:
		cursor_skip(&cur, 8); /* the version and the clock's id */
		info->wall_clock_ns = cursor_u64(&cur);
		info->event_clock_ns = cursor_u64(&cur);
		if (cur.overrun)
			info->wall_clock_ns = 0;
		break;
	case FEATURE_SIMPLEPERF_META:
		read_simpleperf_meta(info, attrs, &cur);
		break;
	case FEATURE_HIPERF_FIRST:
		set_text(&info->writer, "", (struct span){ "hiperf", strlen("hiperf") });
		break;
	default:
		break;
	}
	return !cur.overrun;
}

bool info_add_record(struct recording_info *info, GPtrArray *attrs, struct cursor record)
{
	const struct record_header header = record_parse_header(&record);

	if (header.type == RECORD_BUILD_ID)
		return read_build_id(info, header.misc, record);
	if (header.type == RECORD_EVENT_UPDATE && cursor_u64(&record) == EVENT_UPDATE_NAME) {
		struct attr *attr = find_attr(attrs, cursor_u64(&record), 0);

		name_attr(attr, cursor_text(&record, cursor_left(&record)));
	}
	return !record.overrun;
}
