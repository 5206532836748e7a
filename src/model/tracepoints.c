#include "config.h"

#include <event-parse.h>

#include "model/tracepoints.h"
#include "perfdata/tracing.h"

static const struct {
	const char *name;
	const char *fields[CALL_FIELDS_MAX];
} calls[CALL_COUNT] = {
	[CALL_MMAP] = { "mmap", { "addr", "len" } },
	[CALL_MUNMAP] = { "munmap", { "addr", "len" } },
	[CALL_MREMAP] = { "mremap", { "addr", "old_len", "new_len", "flags" } },
	[CALL_MADVISE] = { "madvise", { "start", "len_in", "behavior" } },
	[CALL_BRK] = { "brk", { "brk" } },
	[CALL_SHMDT] = { "shmdt", { "shmaddr" } },
	[CALL_NEWTASK] = { "task_newtask", { "clone_flags" } },
	[CALL_EXEC] = { "sched_process_exec", { NULL } },
};

static bool is_system_call(enum call call)
{
	return call != CALL_NONE && call < CALL_NEWTASK;
}

static struct tracepoint identify(struct tep_event *format)
{
	static const char *const result[CALL_FIELDS_MAX] = { "ret" };
	const bool is_enter = g_str_has_prefix(format->name, "sys_enter_");
	const bool is_exit = g_str_has_prefix(format->name, "sys_exit_");
	const char *name =
		is_enter || is_exit ? strchr(format->name + strlen("sys_"), '_') + 1 : format->name;
	struct tracepoint found = { .is_exit = is_exit };

	for (enum call call = CALL_NONE + 1; call < CALL_COUNT; call++)
		if (is_system_call(call) == (is_enter || is_exit) &&
		    !strcmp(name, calls[call].name))
			found.call = call;

	const char *const *fields = is_exit ? result : calls[found.call].fields;

	for (int i = 0; i < CALL_FIELDS_MAX && fields[i]; i++) {
		found.fields[i] = tep_find_field(format, fields[i]);
		if (!found.fields[i])
			found.call = CALL_NONE;
	}
	return found;
}

/* With a frequency, or a period that the samples do not carry, the kernel leaves calls out. */
static bool records_every_call(const struct attr *attr)
{
	return !attr->raw.freq && attr_samples(attr, PERF_SAMPLE_RAW) &&
	       (attr->raw.sample_period == 1 || attr_samples(attr, PERF_SAMPLE_PERIOD));
}

void tracepoints_find(const struct recording *recording, GArray *out)
{
	struct tep_handle *formats = recording_info(recording)->tracepoints;
	bool recorded[CALL_COUNT][2] = { 0 };
	bool complete[CALL_COUNT][2] = { 0 };

	g_array_set_size(out, recording_attr_count(recording));
	for (unsigned i = 0; i < out->len; i++) {
		const struct attr *attr = recording_attr(recording, i);
		struct tep_event *format = formats && attr->raw.type == PERF_TYPE_TRACEPOINT
						   ? tep_find_event(formats, (int)attr->raw.config)
						   : NULL;
		const struct tracepoint found =
			format ? identify(format) : (struct tracepoint){ 0 };

		g_array_index(out, struct tracepoint, i) = found;
		recorded[found.call][found.is_exit] = true;
		complete[found.call][found.is_exit] |= records_every_call(attr);
	}

	/* Half of a call, or execs alone, were recorded to be counted, as any other event is. */
	for (unsigned i = 0; i < out->len; i++) {
		struct tracepoint *tracepoint = &g_array_index(out, struct tracepoint, i);
		const enum call call = tracepoint->call;
		const bool other_end = is_system_call(call) && !tracepoint->is_exit;

		tracepoint->is_complete = records_every_call(recording_attr(recording, i)) &&
					  complete[call][other_end];
		if (call == CALL_EXEC ? !recorded[CALL_MUNMAP][true] : !recorded[call][other_end])
			tracepoint->call = CALL_NONE;
	}
}

bool tracepoint_read(const struct tracepoint *tracepoint, const struct record *sample,
		     uint64_t values[CALL_FIELDS_MAX])
{
	struct sample_extras extras;

	sample_parse_extras(sample, &extras);
	for (int i = 0; i < CALL_FIELDS_MAX; i++) {
		struct tep_format_field *field = tracepoint->fields[i];
		uint64_t value = 0;

		if (field && !tracing_read_field(field, extras.raw, &value))
			return false;
		/* A 32-bit kernel's errors are as negative as any. */
		if (field && tracepoint->is_exit && field->size == 4 && value > UINT32_MAX - 4096)
			value = (uint64_t)(int32_t)value;
		values[i] = value;
	}
	return true;
}
