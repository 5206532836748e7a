/* What a new map does to older ones, and what kind of fixup that is. */
#include "config.h"

#include "tests/unit/builder.h"

static event_id map(void **state, uint64_t start, uint64_t end, unsigned perms, const char *path,
		    uint64_t offset)
{
	return put_map(*state, PROCESS(1), start, end, perms, path, offset);
}

static enum fixup_kind kind_of(void **state, event_id event)
{
	return model_event_fixup(built_model(*state, RULES_KERNEL), event);
}

static void only_the_newer_rules_shift_the_piece_after(void **state)
{
	const char *shifted = "1000-2000 /app+100, 2000-3000 //anon+0, 3000-5000 /app+2100";
	const char *unshifted = "1000-2000 /app+100, 2000-3000 //anon+0, 3000-5000 /app+100";

	map(state, 0x1000, 0x5000, RX, "/app", 0x100);
	assert_int_equal(kind_of(state, map(state, 0x2000, 0x3000, RX, "//anon", 0)),
			 FIXUP_REPLACEMENT);
	assert_maps(built_model(*state, RULES_KERNEL), 1, shifted);
	assert_maps(built_model(*state, RULES_PERF), 1, shifted);
	assert_maps(built_model(*state, RULES_PERF_2015), 1, unshifted);
	assert_maps(built_model(*state, RULES_PERF_2010), 1, unshifted);
}

static void neighbours_are_left_alone(void **state)
{
	map(state, 0x1000, 0x2000, RX, "/a", 0);
	map(state, 0x3000, 0x4000, RX, "/a", 0x2000);
	assert_int_equal(kind_of(state, map(state, 0x2000, 0x3000, RX, "/a", 0x1000)), FIXUP_NONE);
}

static void only_perf_keeps_a_map_of_no_length(void **state)
{
	map(state, 0x1000, 0x3000, RX, "/a", 0);
	map(state, 0x2000, 0x2000, RX, "/b", 0);
	assert_maps(built_model(*state, RULES_KERNEL), 1, "1000-3000 /a+0");
	assert_maps(built_model(*state, RULES_PERF), 1,
		    "1000-2000 /a+0, 2000-2000 /b+0, 2000-3000 /a+1000");
}

static void a_map_that_wraps_ends_with_the_address_space(void **state)
{
	map(state, 0x1000, 0x2000, RX, "/a", 0);
	map(state, UINT64_MAX - 0xfff, 0x3000, RX, "/b", 0);
	assert_maps(built_model(*state, RULES_KERNEL), 1,
		    "1000-2000 /a+0, fffffffffffff000-ffffffffffffffff /b+0");
}

static void growth_and_mprotect_are_the_same_memory(void **state)
{
	map(state, 0x1000, 0x2000, RW, "//anon", 0x1000);

	const event_id grown = map(state, 0x1000, 0x4000, RW, "[heap]", 0);
	const event_id protected = map(state, 0x2000, 0x3000, RX, "//anon", 0);

	assert_int_equal(kind_of(state, grown), FIXUP_MERGE);
	assert_int_equal(kind_of(state, protected), FIXUP_PROTECTION);
}

static void segments_and_bss_are_the_loaders_work(void **state)
{
	map(state, 0x10000, 0x20000, PERM_READ, "/lib.so", 0);

	const event_id code = map(state, 0x12000, 0x18000, RX, "/lib.so", 0x2000);
	const event_id data = map(state, 0x18000, 0x1c000, RW, "/lib.so", 0x7000);
	const event_id bss = map(state, 0x1c000, 0x20000, RW, "//anon", 0);

	assert_int_equal(kind_of(state, code), FIXUP_LOADER);
	assert_int_equal(kind_of(state, data), FIXUP_LOADER);
	assert_int_equal(kind_of(state, bss), FIXUP_LOADER);
}

static void a_library_may_lie_between_the_loaders_segments(void **state)
{
	map(state, 0x10000, 0x90000, RX, "/lib/ld-2.23.so", 0);
	assert_int_equal(kind_of(state, map(state, 0x60000, 0x70000, RX, "/lib/libz.so", 0)),
			 FIXUP_REUSE);
}

static void injected_code_only_names_memory(void **state)
{
	map(state, 0x1000, 0x2000, RX, "//anon", 0);
	assert_int_equal(kind_of(state, map(state, 0x1100, 0x1106, RX, "/j/jitted-1-1.so", 0x40)),
			 FIXUP_JIT);
}

static void freed_data_is_reused_but_code_is_replaced(void **state)
{
	map(state, 0x1000, 0x2000, PERM_READ, "/data", 0);
	map(state, 0x5000, 0x6000, RX, "/first.so", 0x1000);

	const event_id data = map(state, 0x1000, 0x2000, RW, "//anon", 0);
	const event_id code = map(state, 0x5000, 0x6000, RX, "/second.so", 0x1000);

	assert_int_equal(kind_of(state, data), FIXUP_REUSE);
	assert_int_equal(kind_of(state, code), FIXUP_REPLACEMENT);
}

static void only_perf_splits_what_an_exec_left(void **state)
{
	map(state, 0x1000, 0x5000, RX, "/old", 0);
	put_exec(*state, PROCESS(1), "new");

	const event_id event = map(state, 0x1000, 0x2000, RX, "/new", 0);

	assert_int_equal(kind_of(state, event), FIXUP_NONE);
	assert_int_equal(model_event_fixup(built_model(*state, RULES_PERF), event), FIXUP_LEFTOVER);
}

static void a_closing_snapshot_fills_only_gaps(void **state)
{
	struct builder *builder = *state;

	map(state, 0x2000, 0x3000, RX, "/seen", 0);

	const event_id sample = put_sample(builder, PROCESS(1), MODE_USER, 0x3800);

	put_round(builder);
	put_round(builder);
	builder->synthesizing = true;
	map(state, 0x1000, 0x4000, RX, "/at-end", 0);

	struct model *model = built_model(builder, RULES_KERNEL);

	assert_maps(model, 1, "1000-2000 /at-end+0, 2000-3000 /seen+0, 3000-4000 /at-end+2000");
	assert_int_equal(model_map(model, model_event_map(model, sample))->cause, MAP_CLOSING);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		builder_test(only_the_newer_rules_shift_the_piece_after),
		builder_test(neighbours_are_left_alone),
		builder_test(only_perf_keeps_a_map_of_no_length),
		builder_test(a_map_that_wraps_ends_with_the_address_space),
		builder_test(growth_and_mprotect_are_the_same_memory),
		builder_test(segments_and_bss_are_the_loaders_work),
		builder_test(a_library_may_lie_between_the_loaders_segments),
		builder_test(injected_code_only_names_memory),
		builder_test(freed_data_is_reused_but_code_is_replaced),
		builder_test(only_perf_splits_what_an_exec_left),
		builder_test(a_closing_snapshot_fills_only_gaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
