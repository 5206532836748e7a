/* Small recordings, cut at every byte and with every byte changed. */
#include "config.h"

#include "perfdata/bounds.h"
#include "tests/unit/builder.h"

enum {
	EVENTS = 4,
};

struct subject {
	GByteArray *bytes;
	size_t starts[EVENTS + 1]; /* of each event, and the end of the last */
};

static void append_words(GByteArray *bytes, const uint64_t *words, size_t size)
{
	g_byte_array_append(bytes, (const uint8_t *)words, size);
}

/* The pipe's attr and events in a file, which has a host name and an architecture. */
static void lay_out_as_file(struct subject *subject)
{
	g_autoptr(GByteArray) pipe = g_steal_pointer(&subject->bytes);
	const uint64_t entry = sizeof(struct perf_event_attr) + 16;
	const uint64_t data = FILE_HEADER_SIZE + entry;
	const uint64_t size = pipe->len - subject->starts[0];
	const uint64_t header[FILE_HEADER_SIZE / 8] = {
		MAGIC_V2, FILE_HEADER_SIZE,
		entry,    FILE_HEADER_SIZE,
		entry,    data,
		size,     0,
		0,        1 << FEATURE_HOSTNAME | 1 << FEATURE_ARCH,
	};
	const uint64_t no_ids[2] = { 0 };
	const uint64_t table[] = { data + size + 32, 8, data + size + 40, 8 };
	const struct {
		uint32_t size;
		char text[4];
	} features[] = { { 4, "box" }, { 4, "arm" } };

	subject->bytes = g_byte_array_new();
	append_words(subject->bytes, header, sizeof header);
	g_byte_array_append(subject->bytes, pipe->data + PIPE_HEADER_SIZE + RECORD_HEADER_SIZE,
			    sizeof(struct perf_event_attr));
	append_words(subject->bytes, no_ids, sizeof no_ids);
	g_byte_array_append(subject->bytes, pipe->data + subject->starts[0], size);
	append_words(subject->bytes, table, sizeof table);
	g_byte_array_append(subject->bytes, (const uint8_t *)features, sizeof features);
	for (int i = EVENTS; i >= 0; i--)
		subject->starts[i] += data - subject->starts[0];
}

static int make_pipe(void **state)
{
	struct subject *subject = *state = g_new0(struct subject, 1);
	struct builder *builder = builder_new(true);
	size_t *starts = subject->starts;

	starts[0] = builder->bytes->len;
	put_exec(builder, PROCESS(1), "a");
	starts[1] = builder->bytes->len;
	put_map(builder, PROCESS(1), 0x1000, 0x2000, RX, "/a", 0);
	starts[2] = builder->bytes->len;
	put_fork(builder, PROCESS(2), PROCESS(1));
	starts[3] = builder->bytes->len;
	put_sample(builder, PROCESS(2), MODE_USER, 0x1800);
	starts[4] = builder->bytes->len;
	subject->bytes = g_byte_array_ref(builder->bytes);
	builder_free(builder);
	return 0;
}

static int make_file(void **state)
{
	make_pipe(state);
	lay_out_as_file(*state);
	return 0;
}

static int free_subject(void **state)
{
	struct subject *subject = *state;

	g_byte_array_unref(subject->bytes);
	g_free(subject);
	return 0;
}

static struct recording *read_and_replay(const void *bytes, size_t size)
{
	struct recording *recording = recording_open_bytes(bytes, size, "damaged");

	wait_for_end(recording);

	struct model *model = model_new(recording, RULES_KERNEL);

	while (model_advance(model, UINT32_MAX))
		continue;
	assert_int_equal(model_totals(model)->events, recording_count(recording));
	model_free(model);
	return recording;
}

/* How many events lie wholly within the first @size bytes. */
static event_id events_within(const struct subject *subject, size_t size)
{
	event_id count = 0;

	while (count < EVENTS && subject->starts[count + 1] <= size)
		count++;
	return count;
}

static void assert_warns_of_byte(const struct recording *recording, size_t offset)
{
	const GPtrArray *warnings = recording_warnings(recording);
	g_autofree char *pattern = g_strdup_printf("byte %zu\\b", offset);

	assert_int_equal(warnings->len, 1);
	if (!g_regex_match_simple(pattern, warnings->pdata[0], 0, 0))
		fail_msg("no byte %zu in: %s", offset, (const char *)warnings->pdata[0]);
}

static void a_cut_keeps_every_whole_event(void **state)
{
	const struct subject *subject = *state;
	const size_t end = subject->starts[EVENTS];
	const bool is_pipe = end == subject->bytes->len;

	for (size_t size = 1; size < subject->bytes->len; size++) {
		g_autofree void *copy = g_memdup2(subject->bytes->data, size);
		struct recording *recording = read_and_replay(copy, size);
		const event_id whole = events_within(subject, size);

		assert_int_equal(recording_count(recording), whole);
		if (size >= subject->starts[0])
			assert_null(recording_error(recording));
		if (size >= end)
			assert_int_equal(recording_warnings(recording)->len, 1);
		else if (size >= subject->starts[0] && !(is_pipe && size == subject->starts[whole]))
			assert_warns_of_byte(recording, subject->starts[whole]);
		else if (size < subject->starts[0] && size != PIPE_HEADER_SIZE)
			assert_true(recording_error(recording) ||
				    recording_warnings(recording)->len);
		recording_free(recording);
	}
}

static void a_changed_byte_costs_no_earlier_event(void **state)
{
	static const uint8_t values[] = { 0, 1, 0x40, 0x51, 0x80, 0xff };
	const struct subject *subject = *state;

	for (size_t at = 0; at < subject->bytes->len; at++) {
		for (size_t i = 0; i < sizeof values; i++) {
			g_autofree uint8_t *copy =
				g_memdup2(subject->bytes->data, subject->bytes->len);

			copy[at] = values[i];

			struct recording *recording = read_and_replay(copy, subject->bytes->len);

			if (at >= subject->starts[0])
				assert_null(recording_error(recording));
			assert_true(recording_count(recording) >= events_within(subject, at));
			recording_free(recording);
		}
	}
}

static void a_record_of_no_size_is_named(void **state)
{
	const struct subject *subject = *state;

	memset(subject->bytes->data + subject->starts[2] + offsetof(struct perf_event_header, size),
	       0, 2);

	struct recording *recording = read_and_replay(subject->bytes->data, subject->bytes->len);

	assert_int_equal(recording_count(recording), 2);
	assert_warns_of_byte(recording, subject->starts[2]);
	recording_free(recording);
}

static void a_damaged_feature_costs_only_itself(void **state)
{
	const struct subject *subject = *state;
	/* The host name's offset and size in the table, and its own length. */
	static const size_t places[] = { 0, 8, 32 };

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		g_autofree uint8_t *copy = g_memdup2(subject->bytes->data, subject->bytes->len);

		memset(copy + subject->starts[EVENTS] + places[i], 0xff, 4);

		struct recording *recording = read_and_replay(copy, subject->bytes->len);

		assert_int_equal(recording_count(recording), EVENTS);
		assert_null(recording_info(recording)->hostname);
		assert_string_equal(recording_info(recording)->arch, "arm");
		assert_int_equal(recording_warnings(recording)->len, 1);
		recording_free(recording);
	}
}

static void each_limit_is_named(void **state G_GNUC_UNUSED)
{
	GError *errors[2] = { NULL };

	assert_true(bounds_allow_events(LIMIT_EVENTS, NULL));
	assert_false(bounds_allow_events(LIMIT_EVENTS + 1, &errors[0]));
	assert_non_null(strstr(errors[0]->message, "1000000000 events"));
	assert_true(bounds_allow_spool(UINT64_C(63) << 30, UINT64_C(1) << 30, NULL));
	assert_false(bounds_allow_spool(UINT64_C(64) << 30, UINT64_MAX, &errors[1]));
	assert_non_null(strstr(errors[1]->message, "64 GiB"));
	g_error_free(errors[0]);
	g_error_free(errors[1]);
}

#define on(layout, test)                                                                           \
	{                                                                                          \
#test " (" #layout ")", test, make_##layout, free_subject, NULL                    \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on(file, a_cut_keeps_every_whole_event),
		on(pipe, a_cut_keeps_every_whole_event),
		on(file, a_changed_byte_costs_no_earlier_event),
		on(pipe, a_changed_byte_costs_no_earlier_event),
		on(file, a_record_of_no_size_is_named),
		on(pipe, a_record_of_no_size_is_named),
		on(file, a_damaged_feature_costs_only_itself),
		cmocka_unit_test(each_limit_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
