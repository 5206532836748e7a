#include "config.h"

#include "perfdata/record.h"
#include "tests/unit/unit.h"

#define WORDS(...) (const uint64_t[]){ __VA_ARGS__ }, sizeof((const uint64_t[]){ __VA_ARGS__ })
#define PAIR(first, second) word_of((const uint32_t[]){ first, second })

enum {
	HEAD = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
	       PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
	       PERF_SAMPLE_PERIOD,
	TID_AND_TIME = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
};

struct parsed {
	struct attr *attr;
	uint8_t *bytes; /* exactly the record, so that a sanitizer sees any read past it */
	struct record record;
};

static uint64_t word_of(const void *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
	return word;
}

static int setup(void **state)
{
	*state = g_new0(struct parsed, 1);
	return 0;
}

static int teardown(void **state)
{
	struct parsed *parsed = *state;

	attr_free(parsed->attr);
	g_free(parsed->bytes);
	g_free(parsed);
	return 0;
}

static void declare(struct parsed *parsed, struct perf_event_attr raw)
{
	g_clear_pointer(&parsed->attr, attr_free);
	parsed->attr = attr_parse(cursor_over(&raw, sizeof raw, false));
}

static void declare_fields(struct parsed *parsed, uint64_t fields)
{
	declare(parsed, (struct perf_event_attr){ .sample_type = fields, .sample_id_all = true });
}

static bool parse(struct parsed *parsed, uint32_t type, uint16_t misc, const uint64_t *body,
		  size_t size)
{
	const struct perf_event_header header = { type, misc, sizeof header + size };

	parsed->bytes = g_realloc(parsed->bytes, header.size);
	memcpy(parsed->bytes, &header, sizeof header);
	memcpy(parsed->bytes + sizeof header, body, size);
	return record_parse(parsed->bytes, parsed->attr, &parsed->record);
}

static void a_sample_with_every_fixed_field(void **state)
{
	struct parsed *parsed = *state;
	const struct record *record = &parsed->record;

	declare_fields(parsed, HEAD);
	assert_true(parse(parsed, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_GUEST_USER,
			  WORDS(1, 0x400, PAIR(7, 8), 999, 0x800, 1, 1, PAIR(3, 0), 250)));
	assert_int_equal(record->mode, MODE_GUEST_USER);
	assert_int_equal(record->sample.ip, 0x400);
	assert_int_equal(record->pid, 7);
	assert_int_equal(record->tid, 8);
	assert_int_equal(record->time, 999);
	assert_int_equal(record->sample.addr, 0x800);
	assert_int_equal(record->cpu, 3);
	assert_int_equal(record->sample.period, 250);
	assert_false(parse(parsed, PERF_RECORD_SAMPLE, 0, WORDS(1, 0x400, PAIR(7, 8))));
}

static void a_bare_sample_has_the_period_of_its_attr(void **state)
{
	struct parsed *parsed = *state;

	declare(parsed,
		(struct perf_event_attr){ .sample_type = PERF_SAMPLE_IP, .sample_period = 4000 });
	assert_true(parse(parsed, PERF_RECORD_SAMPLE, 0, WORDS(0x400)));
	assert_int_equal(parsed->record.sample.period, 4000);
	assert_int_equal(parsed->record.tid, -1);
	assert_int_equal(parsed->record.time, 0);
}

static void extras_are_found_past_counters_branches_and_registers(void **state)
{
	struct parsed *parsed = *state;
	struct sample_extras extras;

	declare(parsed, (struct perf_event_attr){
				.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN |
					       PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK |
					       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
				.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID |
					       PERF_FORMAT_TOTAL_TIME_ENABLED,
				.sample_regs_user = 0x5,
			});
	assert_true(parse(parsed, PERF_RECORD_SAMPLE, 0,
			  WORDS(/* counters */ 2, 77, 10, 1, 20, 2, /* chain */ 2, 0xa, 0xb,
				/* raw */ PAIR(4, 0xc), /* branches */ 1, 0, 0, 0,
				/* registers */ 2, 0, 0, /* stack */ 16, 0, 0, 8)));
	assert_true(sample_parse_extras(&parsed->record, &extras));
	assert_int_equal(cursor_left(&extras.chain), 16);
	assert_int_equal(cursor_u64(&extras.chain), 0xa);
	assert_int_equal(cursor_u32(&extras.raw), 0xc);
	assert_int_equal(extras.stack_dump_size, 8);
}

static void a_chain_longer_than_its_record_is_empty(void **state)
{
	struct parsed *parsed = *state;
	struct sample_extras extras;

	declare_fields(parsed, PERF_SAMPLE_CALLCHAIN);
	assert_true(parse(parsed, PERF_RECORD_SAMPLE, 0, WORDS(UINT64_C(1) << 61, 0xa)));
	assert_false(sample_parse_extras(&parsed->record, &extras));
	assert_int_equal(cursor_left(&extras.chain), 0);
}

static void a_map_is_about_the_task_in_its_body(void **state)
{
	struct parsed *parsed = *state;
	const struct map_record *map = &parsed->record.map;

	declare_fields(parsed, TID_AND_TIME);
	assert_true(parse(parsed, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER,
			  WORDS(PAIR(7, 8), 0x1000, 0x2000, 0x3000, PAIR(254, 1), 42, 9, PAIR(3, 1),
				word_of("/a/b.so"), PAIR(5, 5), 999)));
	assert_int_equal(parsed->record.tid, 8);
	assert_int_equal(parsed->record.time, 999);
	assert_false(parsed->record.synthesized);
	assert_int_equal(map->start, 0x1000);
	assert_int_equal(map->length, 0x2000);
	assert_int_equal(map->offset, 0x3000);
	assert_int_equal(map->identity.major, 254);
	assert_int_equal(map->identity.inode, 42);
	assert_int_equal(map->identity.generation, 9);
	assert_int_equal(map->perms, PERM_READ | PERM_WRITE | PERM_SHARED);
	assert_true(span_is(map->path, "/a/b.so"));
}

static void a_build_id_is_never_longer_than_its_field(void **state)
{
	struct parsed *parsed = *state;

	declare_fields(parsed, 0);
	assert_true(parse(parsed, PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID,
			  WORDS(PAIR(7, 7), 0, 1, 0, word_of("\377\0\0\0abc"), 0, 0, PAIR(5, 2),
				word_of("/a/b.so"))));
	assert_int_equal(parsed->record.map.identity.build_id.size, BUILD_ID_MAX);
	assert_memory_equal(parsed->record.map.identity.build_id.bytes, "abc", 3);
	assert_int_equal(parsed->record.map.identity.inode, 0);
	assert_true(span_is(parsed->record.map.path, "/a/b.so"));
}

static void a_fork_without_a_time_is_synthesized(void **state)
{
	struct parsed *parsed = *state;
	const struct record *record = &parsed->record;

	declare_fields(parsed, TID_AND_TIME);
	assert_true(parse(parsed, PERF_RECORD_FORK, 0, WORDS(PAIR(7, 5), PAIR(8, 6), 0, 0, 0)));
	assert_true(record->synthesized);
	assert_false(record->task.fork_exec);
	assert_true(parse(parsed, PERF_RECORD_FORK, 0,
			  WORDS(PAIR(7, 5), PAIR(8, 6), 998, PAIR(5, 6), 999)));
	assert_false(record->synthesized);
	assert_int_equal(record->pid, 7);
	assert_int_equal(record->tid, 8);
	assert_int_equal(record->task.ppid, 5);
	assert_int_equal(record->task.ptid, 6);
	assert_int_equal(record->time, 999);
}

static void a_time_of_all_ones_is_no_time(void **state)
{
	struct parsed *parsed = *state;

	declare_fields(parsed, TID_AND_TIME);
	assert_true(parse(parsed, PERF_RECORD_COMM, 0,
			  WORDS(PAIR(7, 7), word_of("sevenxx"), PAIR(-1, -1), UINT64_MAX)));
	assert_int_equal(parsed->record.time, 0);
	assert_true(parsed->record.synthesized);
}

int main(void)
{
#define record_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)
	const struct CMUnitTest tests[] = {
		record_test(a_sample_with_every_fixed_field),
		record_test(a_bare_sample_has_the_period_of_its_attr),
		record_test(extras_are_found_past_counters_branches_and_registers),
		record_test(a_chain_longer_than_its_record_is_empty),
		record_test(a_map_is_about_the_task_in_its_body),
		record_test(a_build_id_is_never_longer_than_its_field),
		record_test(a_fork_without_a_time_is_synthesized),
		record_test(a_time_of_all_ones_is_no_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
