/* The order of events, their clock, and taking them as they come. */
#include "config.h"

#include <unistd.h>

#include "perfdata/outbox.h"
#include "tests/unit/builder.h"

static void put_sample_at(struct builder *builder, uint64_t time)
{
	builder->time = time - 1;
	put_sample(builder, PROCESS(1), MODE_USER, 'a' + builder->events);
}

/* @times has a digit for each sample, and | for the end of a round. Samples are named a, b, c... */
static void put_samples(struct builder *builder, const char *times)
{
	for (; *times; times++) {
		if (*times == '|')
			put_round(builder);
		else
			put_sample_at(builder, *times - '0');
	}
}

static void assert_order(const char *times, const char *expected)
{
	struct builder *builder = builder_new(true);
	g_autoptr(GString) names = g_string_new(NULL);

	put_samples(builder, times);
	for (event_id event = 1; event <= builder->events; event++) {
		struct record record;

		recording_read(built_recording(builder), event, &record);
		g_string_append_c(names, (char)record.sample.ip);
	}
	assert_string_equal(names->str, expected);
	builder_free(builder);
}

static void ties_keep_the_order_of_the_file(void **state G_GNUC_UNUSED)
{
	assert_order("2312231", "cgadebf");
}

static void a_round_waits_for_the_next(void **state G_GNUC_UNUSED)
{
	assert_order("35|14|6", "cadbe");
}

static void what_is_older_than_a_released_round_comes_late(void **state G_GNUC_UNUSED)
{
	assert_order("35|7|1", "abdc");
}

static void events_go_on_past_a_block_of_the_index(void **state G_GNUC_UNUSED)
{
	struct builder *builder = builder_new(true);
	struct record record;

	while (builder->events < EVENTS_PER_BLOCK + 100)
		put_sample(builder, PROCESS(1), MODE_USER, builder->events + 1);
	for (event_id event = EVENTS_PER_BLOCK - 100; event <= builder->events; event++) {
		recording_read(built_recording(builder), event, &record);
		assert_int_equal(record.sample.ip, event);
		assert_int_equal(recording_clock(built_recording(builder), event), record.time);
	}
	builder_free(builder);
}

static void records_without_a_time_do_not_wait(void **state G_GNUC_UNUSED)
{
	assert_order("5030", "bdca");
}

static void the_clock_never_runs_backwards(void **state)
{
	put_samples(*state, "035|7|1");

	const struct recording *recording = built_recording(*state);

	assert_int_equal(recording_first_timed(recording), 2);
	assert_int_equal(recording_clock(recording, 1), 0);
	assert_int_equal(recording_clock(recording, 4), 5);
	assert_int_equal(recording_event_at(recording, 2), 1);
	assert_int_equal(recording_event_at(recording, 6), 4);
	assert_int_equal(recording_event_at(recording, 7), 5);
}

static void every_event_is_found_by_its_time(void **state)
{
	const event_id count = 20000;

	for (event_id event = count; event; event--)
		put_sample_at(*state, 10 * event);
	for (event_id event = 1; event <= count; event += 31)
		assert_int_equal(recording_event_at(built_recording(*state), 10 * event + 9),
				 event);
}

static void collect(const struct timed_entry *entries, unsigned count, void *released)
{
	g_array_append_vals(released, entries, count);
}

static int compare_times(const void *a, const void *b)
{
	return (int)(((const struct timed_entry *)a)->time - ((const struct timed_entry *)b)->time);
}

/* The same rule with a stable sort of one list. */
static void release_plainly(GArray *waiting, uint64_t limit, GArray *released)
{
	unsigned count = 0;

	g_array_sort(waiting, compare_times);
	while (count < waiting->len &&
	       g_array_index(waiting, struct timed_entry, count).time <= limit)
		count++;
	g_array_append_vals(released, waiting->data, count);
	g_array_remove_range(waiting, 0, count);
}

static void the_sorter_agrees_with_a_plain_list(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(struct timed_entry));
	g_autoptr(GArray) expected = g_array_copy(waiting);
	g_autoptr(GArray) found = g_array_copy(waiting);
	struct sorter *sorter = sorter_new(collect, found);
	uint64_t limit = 0;

	for (unsigned i = 1; i <= 50000; i++) {
		const struct timed_entry entry = { i / 8 + g_rand_int_range(random, 1, 60),
						   { .address = i } };

		sorter_add(sorter, entry.time, entry.entry);
		g_array_append_val(waiting, entry);
		if (g_rand_int_range(random, 0, i < 25000 ? 5 : 900))
			continue;
		sorter_end_round(sorter);
		g_array_sort(waiting, compare_times);

		const uint64_t newest =
			g_array_index(waiting, struct timed_entry, waiting->len - 1).time;

		release_plainly(waiting, limit, expected);
		limit = newest;
	}
	sorter_release_all(sorter);
	release_plainly(waiting, UINT64_MAX, expected);
	assert_int_equal(found->len, 50000);
	assert_memory_equal(found->data, expected->data, found->len * sizeof(struct timed_entry));
	sorter_free(sorter);
}

static void a_stream_is_replayed_before_it_ends(void **state)
{
	struct builder *builder = *state;
	int ends[2];

	put_map(builder, PROCESS(1), 0x1000, 0x2000, RX, "/a", 0);
	put_round(builder);
	put_round(builder);

	const size_t mid_record = builder->bytes->len + 20;

	put_map(builder, PROCESS(1), 0x2000, 0x3000, RX, "/b", 0);
	assert_int_equal(pipe(ends), 0);
	assert_int_equal(write(ends[1], builder->bytes->data, mid_record), mid_record);
	builder->recording = recording_open_stream(ends[0], "pipe");
	while (!recording_count(builder->recording)) {
		recording_wait(builder->recording, -1);
		recording_advance(builder->recording);
	}
	assert_maps(built_model(builder, RULES_KERNEL), 1, "1000-2000 /a+0");
	assert_false(recording_is_complete(builder->recording));

	const size_t rest = builder->bytes->len - mid_record;

	assert_int_equal(write(ends[1], builder->bytes->data + mid_record, rest), rest);
	close(ends[1]);
	wait_for_end(builder->recording);
	assert_maps(built_model(builder, RULES_KERNEL), 1, "1000-2000 /a+0, 2000-3000 /b+0");
	assert_int_equal(recording_warnings(builder->recording)->len, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ties_keep_the_order_of_the_file),
		cmocka_unit_test(a_round_waits_for_the_next),
		cmocka_unit_test(what_is_older_than_a_released_round_comes_late),
		cmocka_unit_test(records_without_a_time_do_not_wait),
		cmocka_unit_test(events_go_on_past_a_block_of_the_index),
		builder_test(the_clock_never_runs_backwards),
		builder_test(every_event_is_found_by_its_time),
		cmocka_unit_test(the_sorter_agrees_with_a_plain_list),
		builder_test(a_stream_is_replayed_before_it_ends),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
