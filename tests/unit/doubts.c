#include "config.h"

#include "live/doubts.h"

#include <errno.h>
#include <sys/mman.h>

#include "tests/unit/unit.h"

enum {
	UNIVERSE = 64,
};

static const struct tracefs_event munmap_entry = { .call = CALL_MUNMAP, .is_entry = true };
static const struct tracefs_event mremap_entry = { .call = CALL_MREMAP, .is_entry = true };
static const struct tracefs_event brk_entry = { .call = CALL_BRK, .is_entry = true };

static uint64_t page(uint64_t number)
{
	return number * page_size();
}

static struct range span(uint64_t first, uint64_t end)
{
	return (struct range){ page(first), page(end) };
}

static bool holds(const struct ranges *set, uint64_t number)
{
	return ranges_overlap(set, span(number, number + 1));
}

static void ranges_agree_with_a_bitmap(G_GNUC_UNUSED void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct ranges set = { 0 };
	bool truth[UNIVERSE] = { false };

	for (int step = 0; step < 5000; step++) {
		const int first = g_rand_int_range(random, 0, UNIVERSE - 8);
		const int end = first + g_rand_int_range(random, 0, 8);
		const bool adding = g_rand_boolean(random);
		unsigned runs = 0;

		(adding ? ranges_add : ranges_remove)(&set, span((uint64_t)first, (uint64_t)end));
		for (int i = 0; i < UNIVERSE; i++) {
			truth[i] = i >= first && i < end ? adding : truth[i];
			runs += truth[i] && (!i || !truth[i - 1]);
			assert_int_equal(holds(&set, (uint64_t)i), truth[i]);
		}
		assert_int_equal(ranges_count(&set), runs);
	}
	ranges_clear(&set);
}

static struct range remap(struct doubts *doubts, uint64_t from, uint64_t result, uint64_t flags)
{
	struct call call = { &mremap_entry, { page(from), page(1), page(2), flags }, false };

	doubts_enter_call(doubts, &call);
	return doubts_exit_call(doubts, &call, result);
}

static struct doubts begin_reading_all(void)
{
	struct doubts doubts = { 0 };

	ranges_add(&doubts.unsure, USER_SPACE);
	doubts_begin_read(&doubts);
	return doubts;
}

/* The process has one map, from page 10 to page 20. */
static struct ranges end_read(struct doubts *doubts, bool timed_out)
{
	struct proc_maps maps = proc_parse_maps(g_strdup_printf(
		"%" G_GINT64_MODIFIER "x-%" G_GINT64_MODIFIER "x rw-p 0 00:00 0 [heap]\n", page(10),
		page(20)));

	maps.timed_out = timed_out;

	const struct ranges right = doubts_end_read(doubts, &maps);

	proc_maps_clear(&maps);
	return right;
}

static void remap_carries_doubt_along(G_GNUC_UNUSED void **state)
{
	struct doubts doubts = begin_reading_all();

	assert_int_equal(remap(&doubts, 10, page(30), 0).end, page(32));

	struct ranges right = end_read(&doubts, false);

	assert_false(holds(&right, 10) || holds(&right, 30));
	assert_true(holds(&right, 11));
	assert_int_equal(remap(&doubts, 30, page(40), MREMAP_DONTUNMAP).start, page(40));
	assert_true(holds(&doubts.unsure, 30) && holds(&doubts.unsure, 41));
	assert_true(range_is_empty(remap(&doubts, 40, (uint64_t)-ENOMEM, 0)));
	assert_true(holds(&doubts.unsure, 40));
	assert_true(range_is_empty(remap(&doubts, 11, page(40), 0)));
	assert_false(holds(&doubts.unsure, 40));
	ranges_clear(&right);
	doubts_clear(&doubts);
}

static void remap_of_an_announced_map_is_no_doubt(G_GNUC_UNUSED void **state)
{
	struct doubts doubts = begin_reading_all();

	doubts_settle(&doubts, span(10, 11));
	assert_true(range_is_empty(remap(&doubts, 10, page(30), 0)));
	assert_false(doubts_remain(&doubts));
	doubts_clear(&doubts);
}

static void read_is_not_trusted_where_maps_went(G_GNUC_UNUSED void **state)
{
	struct doubts doubts = begin_reading_all();
	struct call unfinished = { &munmap_entry, { page(11), 1 }, false };
	const struct call shrink = { .entry = &brk_entry };

	doubts_enter_call(&doubts, &unfinished);
	doubts_exit_call(&doubts, &shrink, page(15) - 1);

	struct ranges right = end_read(&doubts, true);

	assert_true(holds(&right, 10) && holds(&right, 14));
	assert_false(holds(&right, 11) || holds(&right, 15) || holds(&right, 25));
	assert_true(holds(&doubts.unsure, 19));
	ranges_clear(&right);
	doubts_clear(&doubts);
}

static void map_that_is_listed_twice_is_clipped(G_GNUC_UNUSED void **state)
{
	struct proc_maps listing = proc_parse_maps(g_strdup("1000-3000 r-xs 5000 fe:01 7   /a b\n"
							    "1000-4000 r-xs 5000 fe:01 7   /a b\n"
							    "4000-5000 ---p 0 00:00 0 \n"
							    "5000-6000 rw-p 0 00:00 0 /cut"));
	const struct proc_map *maps = (const struct proc_map *)listing.maps->data;

	assert_int_equal(listing.maps->len, 3);
	assert_string_equal(maps[0].path, "/a b");
	assert_true(maps[0].shared && maps[0].protection == (PROT_READ | PROT_EXEC));
	assert_true(maps[1].range.start == 0x3000 && maps[1].offset == 0x7000);
	assert_string_equal(maps[2].path, "//anon");
	proc_maps_clear(&listing);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ranges_agree_with_a_bitmap),
		cmocka_unit_test(remap_carries_doubt_along),
		cmocka_unit_test(remap_of_an_announced_map_is_no_doubt),
		cmocka_unit_test(read_is_not_trusted_where_maps_went),
		cmocka_unit_test(map_that_is_listed_twice_is_clipped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
