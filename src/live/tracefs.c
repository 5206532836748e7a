#include "config.h"

#include "live/tracefs.h"
#include "perfdata/tracing.h"

#include <event-parse.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "live/system.h"
#include "perfdata/encode.h"

static const struct {
	const char *name;
	enum call_kind kind;
} calls[] = {
	{ "mmap", CALL_OTHER },    { "munmap", CALL_MUNMAP }, { "mremap", CALL_MREMAP },
	{ "madvise", CALL_OTHER }, { "brk", CALL_BRK },       { "shmdt", CALL_SHMDT },
};

struct loader {
	int folder; /* tracefs/events */
	struct tracefs *tracepoints;
	struct encoder formats;
	uint32_t format_count;
};

/* A mount that is attached nowhere, and goes away with its last descriptor. */
static int mount_privately(void)
{
	int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
	int root = -1;

	if (context >= 0 && !syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		root = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
	close_fd(&context);
	return root;
}

static int open_events_folder(void)
{
	int folder = open("/sys/kernel/tracing/events", O_PATH | O_CLOEXEC);

	if (folder < 0) {
		int root = mount_privately();

		folder = root < 0 ? -1 : openat(root, "events", O_PATH | O_CLOEXEC);
		close_fd(&root);
	}
	return folder;
}

static void encode_text_file(struct encoder *out, const char *text)
{
	encode_u64(out, strlen(text));
	encode_bytes(out, text, strlen(text));
}

/* The fields after the call's number: its arguments, or its result. */
static void find_values(struct tracefs_event *tracepoint, const struct tep_event *event)
{
	struct tep_format_field *field = event->format.fields;

	for (unsigned i = 0; i < CALL_VALUES && field && (field = field->next); i++)
		tracepoint->fields[i] = field;
}

static void remove_fields(struct ranges *padding, const struct tep_format_field *field)
{
	for (; field; field = field->next) {
		const uint64_t start = (uint64_t)field->offset;

		/* What a dynamic field points to lies further on. */
		ranges_remove(padding,
			      (struct range){ start, field->flags & TEP_FIELD_IS_DYNAMIC
							     ? UINT64_MAX
							     : start + (uint64_t)field->size });
	}
}

static void find_padding(struct ranges *padding, const struct tep_event *event)
{
	ranges_add(padding, (struct range){ 0, UINT16_MAX });
	remove_fields(padding, event->format.common_fields);
	remove_fields(padding, event->format.fields);
}

static bool load(struct loader *loader, const char *system, const char *name,
		 struct tracefs_event tracepoint)
{
	g_autofree char *path = g_strdup_printf("%s/%s/format", system, name);
	g_autofree char *format = read_text_at(loader->folder, path);
	struct tep_event *event = NULL;

	if (!format ||
	    tep_parse_format(loader->tracepoints->formats, &event, format, strlen(format), system))
		return false;
	tracepoint.name = g_strconcat(system, ":", name, NULL);
	tracepoint.config = (uint64_t)event->id;
	find_values(&tracepoint, event);
	find_padding(&tracepoint.padding, event);
	g_array_append_val(loader->tracepoints->list, tracepoint);
	encode_text_file(&loader->formats, format);
	loader->format_count++;
	return true;
}

/* A kernel may lack some calls, such as shmdt; without munmap there is no point. */
static bool load_calls(struct loader *loader, bool entries)
{
	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
		g_autofree char *name =
			g_strconcat(entries ? "sys_enter_" : "sys_exit_", calls[i].name, NULL);
		const struct tracefs_event tracepoint = { .call = calls[i].kind,
							  .is_entry = entries };

		if (!load(loader, "syscalls", name, tracepoint) && calls[i].kind == CALL_MUNMAP)
			return false;
	}
	return true;
}

/* Writes out the formats that were loaded since the last call. */
static void encode_system(struct encoder *out, struct loader *loader, const char *system)
{
	encode_text(out, system);
	encode_u32(out, loader->format_count);
	encode_bytes(out, loader->formats.bytes->data, loader->formats.bytes->len);
	g_byte_array_set_size(loader->formats.bytes, 0);
	loader->format_count = 0;
}

static bool encode_header_file(struct encoder *out, int folder, const char *name)
{
	g_autofree char *text = read_text_at(folder, name);

	if (text) {
		encode_text(out, name);
		encode_text_file(out, text);
	}
	return text;
}

/* Loads the tracepoints, and describes them as trace-cmd's files and perf's do. */
static bool load_all(struct loader *loader, struct encoder *out)
{
	const uint8_t machine[] = { G_BYTE_ORDER == G_BIG_ENDIAN, sizeof(long) };

	encode_text(out, "\027\010\104tracing0.6");
	encode_bytes(out, machine, sizeof machine);
	encode_u32(out, (uint32_t)page_size());
	if (!encode_header_file(out, loader->folder, "header_page") ||
	    !encode_header_file(out, loader->folder, "header_event"))
		return false;
	encode_u32(out, 0); /* formats of ftrace itself */
	encode_u32(out, 2); /* systems */
	load(loader, "task", "task_newtask", (struct tracefs_event){ 0 });
	encode_system(out, loader, "task");
	if (!load_calls(loader, false) || !load_calls(loader, true))
		return false;
	encode_system(out, loader, "syscalls");
	encode_u32(out, 0); /* kernel symbols */
	encode_u32(out, 0); /* printk formats */
	encode_u64(out, 0); /* names of tasks */
	return true;
}

static void clear_tracepoint(void *data)
{
	struct tracefs_event *tracepoint = data;

	g_free(tracepoint->name);
	ranges_clear(&tracepoint->padding);
}

struct tracefs *tracefs_load(void)
{
	const int folder = open_events_folder();

	if (folder < 0)
		return NULL;

	struct tracefs *tracepoints = g_new0(struct tracefs, 1);
	struct loader loader = { folder, tracepoints, { .bytes = g_byte_array_new() }, 0 };
	struct encoder data = { .bytes = g_byte_array_new() };

	tracepoints->list = g_array_new(false, false, sizeof(struct tracefs_event));
	g_array_set_clear_func(tracepoints->list, clear_tracepoint);
	tracepoints->formats = tep_alloc();
	tep_set_file_bigendian(tracepoints->formats, G_BYTE_ORDER == G_BIG_ENDIAN);

	const bool loaded = load_all(&loader, &data);

	tracepoints->tracing_data = g_byte_array_free_to_bytes(data.bytes);
	g_byte_array_unref(loader.formats.bytes);
	close(folder);
	if (!loaded)
		g_clear_pointer(&tracepoints, tracefs_free);
	return tracepoints;
}

void tracefs_free(struct tracefs *tracepoints)
{
	g_array_unref(tracepoints->list);
	g_bytes_unref(tracepoints->tracing_data);
	tep_free(tracepoints->formats);
	g_free(tracepoints);
}

void tracefs_scrub(const struct tracefs_event *tracepoint, const struct record *sample)
{
	struct sample_extras extras;

	sample_parse_extras(sample, &extras);
	for (struct range gap, rest = { 0, cursor_left(&extras.raw) };
	     !range_is_empty(gap = ranges_first_within(&tracepoint->padding, rest));
	     rest.start = gap.end)
		memset((uint8_t *)extras.raw.at + gap.start, 0, gap.end - gap.start);
}

void tracefs_read_values(const struct tracefs_event *tracepoint, const struct record *sample,
			 uint64_t values[CALL_VALUES])
{
	struct sample_extras extras;

	sample_parse_extras(sample, &extras);
	for (unsigned i = 0; i < CALL_VALUES; i++) {
		values[i] = 0;
		if (tracepoint->fields[i])
			tracing_read_field(tracepoint->fields[i], extras.raw, &values[i]);
	}
}
