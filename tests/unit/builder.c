#include "config.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "tests/unit/builder.h"

#define put(builder, type, ...)                                                                    \
	g_byte_array_append((builder)->bytes, (const uint8_t *)(const type[]){ __VA_ARGS__ },      \
			    sizeof((const type[]){ __VA_ARGS__ }))

static void put_text(struct builder *builder, const char *text)
{
	g_byte_array_append(builder->bytes, (const uint8_t *)text, strlen(text));
	do
		put(builder, uint8_t, 0);
	while (builder->bytes->len % 8);
}

static size_t begin(struct builder *builder, uint32_t type, uint16_t misc)
{
	put(builder, struct perf_event_header, { .type = type, .misc = misc });
	return builder->bytes->len - RECORD_HEADER_SIZE;
}

static void end(struct builder *builder, size_t start)
{
	const uint16_t size = builder->bytes->len - start;

	memcpy(builder->bytes->data + start + offsetof(struct perf_event_header, size), &size,
	       sizeof size);
}

static void put_ids_and_time(struct builder *builder, struct ids who)
{
	put(builder, struct ids, builder->synthesizing ? PROCESS(0) : who);
	builder->time += !builder->synthesizing;
	put(builder, uint64_t, builder->synthesizing ? 0 : builder->time);
}

static event_id end_event(struct builder *builder, size_t start, struct ids who)
{
	put_ids_and_time(builder, who);
	end(builder, start);
	return ++builder->events;
}

struct builder *builder_new(bool kernel_flags_exec)
{
	struct builder *builder = g_new0(struct builder, 1);

	builder->bytes = g_byte_array_new();
	builder->time = 1000;
	put(builder, uint64_t, MAGIC_V2, PIPE_HEADER_SIZE);

	const size_t start = begin(builder, RECORD_ATTR, 0);
	const struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof attr,
		.sample_type =
			PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD,
		.sample_id_all = true,
		.comm_exec = kernel_flags_exec,
	};

	g_byte_array_append(builder->bytes, (const uint8_t *)&attr, sizeof attr);
	end(builder, start);
	return builder;
}

void builder_free(struct builder *builder)
{
	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++)
		model_free(builder->models[rules]);
	recording_free(builder->recording);
	g_byte_array_unref(builder->bytes);
	g_free(builder);
}

int builder_setup(void **state)
{
	*state = builder_new(true);
	return 0;
}

int builder_teardown(void **state)
{
	builder_free(*state);
	return 0;
}

event_id put_map(struct builder *builder, struct ids who, uint64_t start, uint64_t end,
		 unsigned perms, const char *path, uint64_t offset)
{
	const size_t record = begin(builder, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER);

	put(builder, struct ids, who);
	put(builder, uint64_t, start, end - start, offset, 0, 0, 0);
	put(builder, uint32_t, perms, MAP_PRIVATE);
	put_text(builder, path);
	return end_event(builder, record, who);
}

event_id put_kernel_map(struct builder *builder, uint64_t start, uint64_t end, const char *path)
{
	const size_t record = begin(builder, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);

	put(builder, struct ids, THREAD(-1, 0));
	put(builder, uint64_t, start, end - start, 0);
	put_text(builder, path);
	return end_event(builder, record, PROCESS(0));
}

event_id put_ksymbol(struct builder *builder, uint64_t start, uint32_t length, bool unregister)
{
	const size_t record = begin(builder, PERF_RECORD_KSYMBOL, 0);

	put(builder, uint64_t, start);
	put(builder, uint32_t, length);
	put(builder, uint16_t, PERF_RECORD_KSYMBOL_TYPE_BPF, unregister);
	put_text(builder, "bpf_prog");
	return end_event(builder, record, PROCESS(0));
}

static event_id put_name(struct builder *builder, struct ids who, const char *name, uint16_t misc)
{
	const size_t record = begin(builder, PERF_RECORD_COMM, misc);

	put(builder, struct ids, who);
	put_text(builder, name);
	return end_event(builder, record, who);
}

event_id put_comm(struct builder *builder, struct ids who, const char *name)
{
	return put_name(builder, who, name, 0);
}

event_id put_exec(struct builder *builder, struct ids who, const char *name)
{
	return put_name(builder, who, name, PERF_RECORD_MISC_COMM_EXEC);
}

static event_id put_task(struct builder *builder, size_t record, struct ids who, struct ids parent,
			 uint64_t time)
{
	put(builder, int32_t, who.pid, parent.pid, who.tid, parent.tid);
	put(builder, uint64_t, time);
	return end_event(builder, record, who);
}

event_id put_fork(struct builder *builder, struct ids child, struct ids parent)
{
	return put_task(builder, begin(builder, PERF_RECORD_FORK, 0), child, parent, builder->time);
}

event_id put_synthesized_fork(struct builder *builder, struct ids child, struct ids parent,
			      bool flagged)
{
	const uint16_t misc = flagged ? PERF_RECORD_MISC_FORK_EXEC : 0;

	return put_task(builder, begin(builder, PERF_RECORD_FORK, misc), child, parent, 0);
}

event_id put_exit(struct builder *builder, struct ids who)
{
	return put_task(builder, begin(builder, PERF_RECORD_EXIT, 0), who, PROCESS(1),
			builder->time);
}

event_id put_sample(struct builder *builder, struct ids who, enum cpu_mode mode, uint64_t ip)
{
	static const uint16_t misc[] = {
		[MODE_KERNEL] = PERF_RECORD_MISC_KERNEL,
		[MODE_USER] = PERF_RECORD_MISC_USER,
		[MODE_GUEST_KERNEL] = PERF_RECORD_MISC_GUEST_KERNEL,
		[MODE_GUEST_USER] = PERF_RECORD_MISC_GUEST_USER,
	};
	const size_t record = begin(builder, PERF_RECORD_SAMPLE, misc[mode]);

	put(builder, uint64_t, ip);
	put_ids_and_time(builder, who);
	put(builder, uint64_t, 1);
	end(builder, record);
	return ++builder->events;
}

void put_round(struct builder *builder)
{
	end(builder, begin(builder, RECORD_FINISHED_ROUND, 0));
}

void wait_for_end(struct recording *recording)
{
	while (!recording_is_complete(recording)) {
		recording_wait(recording, -1);
		recording_advance(recording);
	}
}

const struct recording *built_recording(struct builder *builder)
{
	if (!builder->recording) {
		builder->recording =
			recording_open_bytes(builder->bytes->data, builder->bytes->len, "built");
		wait_for_end(builder->recording);
		assert_null(recording_error(builder->recording));
		assert_int_equal(recording_count(builder->recording), builder->events);
	}
	return builder->recording;
}

struct model *built_model(struct builder *builder, enum rules_id rules)
{
	if (!builder->models[rules])
		builder->models[rules] = model_new(built_recording(builder), rules);
	while (model_advance(builder->models[rules], UINT32_MAX))
		continue;
	return builder->models[rules];
}

group_id final_group(const struct model *model, int32_t tid)
{
	const task_id task = model_find_task(model, tid);

	assert_int_not_equal(task, 0);
	return model_task_phase(model, task, UINT32_MAX)->group;
}

void assert_maps(struct model *model, int32_t tid, const char *expected)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	g_autoptr(GString) found = g_string_new(NULL);

	model_pieces(model, final_group(model, tid), model_totals(model)->events, pieces);
	for (unsigned i = 0; i < pieces->len; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);

		g_string_append_printf(found, "%s%" PRIx64 "-%" PRIx64 " %s+%" PRIx64,
				       i ? ", " : "", piece->start, piece->end,
				       model_file(model, model_map(model, piece->map)->file)->path,
				       model_piece_offset(model, piece));
	}
	assert_string_equal(found->str, expected);
}
