#include "config.h"

#include "perfdata/cursor.h"
#include "tests/unit/unit.h"

static const uint8_t counting[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

static void numbers_follow_the_writers_byte_order(void **state G_GNUC_UNUSED)
{
	struct cursor little = cursor_over(counting, sizeof counting, G_BYTE_ORDER == G_BIG_ENDIAN);
	struct cursor big = cursor_over(counting, sizeof counting, !little.swapped);

	assert_int_equal(cursor_u8(&little), 1);
	assert_int_equal(cursor_u16(&little), 0x0302);
	assert_int_equal(cursor_u32(&little), 0x07060504);
	assert_int_equal(cursor_u64(&little), 0x0f0e0d0c0b0a0908);
	assert_int_equal(cursor_u8(&big), 1);
	assert_int_equal(cursor_u16(&big), 0x0203);
	assert_int_equal(cursor_u32(&big), 0x04050607);
	assert_int_equal(cursor_u64(&big), 0x08090a0b0c0d0e0f);
	assert_false(little.overrun || big.overrun);
}

static void all_reads_after_an_overrun_yield_zero(void **state G_GNUC_UNUSED)
{
	struct cursor cur = cursor_over(counting, 7, false);

	assert_int_equal(cursor_u64(&cur), 0);
	assert_int_equal(cursor_u8(&cur), 0);
	assert_true(cur.overrun);
}

static void a_part_cannot_read_past_itself(void **state G_GNUC_UNUSED)
{
	struct cursor cur = cursor_over(counting, sizeof counting, false);
	struct cursor part = cursor_take(&cur, 3);

	assert_int_equal(cursor_u32(&part), 0);
	assert_true(part.overrun);
	assert_int_equal(cursor_u8(&cur), 4);
	assert_false(cur.overrun);
}

static void sizes_that_wrap_are_overruns(void **state G_GNUC_UNUSED)
{
	struct cursor cur = cursor_over(counting, sizeof counting, false);

	assert_true(cursor_slice(cur, 8, UINT64_MAX - 7).overrun);
	assert_true(cursor_slice(cur, sizeof counting + 1, 0).overrun);
	assert_false(cursor_slice(cur, sizeof counting, 0).overrun);
	assert_true(cursor_take_array(&cur, UINT64_C(1) << 61, 8).overrun);
}

static void text_ends_at_its_nul_or_with_its_field(void **state G_GNUC_UNUSED)
{
	struct cursor cur = cursor_over("ab\0cdefgh\0ij", 12, false);

	assert_true(span_is(cursor_text(&cur, 4), "ab"));
	assert_true(span_is(cursor_text(&cur, 2), "de"));
	assert_true(span_is(cursor_string(&cur), "fgh"));
	assert_false(cur.overrun);
	assert_int_equal(cursor_string(&cur).length, 0);
	assert_true(cur.overrun);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_follow_the_writers_byte_order),
		cmocka_unit_test(all_reads_after_an_overrun_yield_zero),
		cmocka_unit_test(a_part_cannot_read_past_itself),
		cmocka_unit_test(sizes_that_wrap_are_overruns),
		cmocka_unit_test(text_ends_at_its_nul_or_with_its_field),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
