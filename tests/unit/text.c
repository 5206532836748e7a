#include "config.h"

#include "base/text.h"
#include "tests/unit/unit.h"

static void assert_escaped(const char *raw, const char *expected)
{
	g_autofree char *escaped = text_escape(raw);

	assert_string_equal(escaped, expected);
}

static void printable_text_is_unchanged(void **state G_GNUC_UNUSED)
{
	assert_escaped("/opt/my app/größe 日本", "/opt/my app/größe 日本");
}

static void control_codes_become_visible(void **state G_GNUC_UNUSED)
{
	assert_escaped("a\033[2Jb\n\t\177", "a\\x1b[2Jb\\x0a\\x09\\x7f");
	assert_escaped("\xc2\x9b", "\\xc2\\x9b");
	assert_escaped("\xe2\x80\xa8", "\\xe2\\x80\\xa8");
}

static void every_byte_is_judged_in_every_place(void **state G_GNUC_UNUSED)
{
	for (int byte = 1; byte < 256; byte++) {
		for (size_t place = 0; place < 19; place++) {
			char text[] = "~ ~ ~ ~ ~ ~ ~ ~ ~ ~";

			text[place] = (char)byte;
			assert_int_equal(text_is_plain(text, sizeof text - 1),
					 byte >= ' ' && byte <= '~');
		}
	}
}

static void invalid_utf8_becomes_visible(void **state G_GNUC_UNUSED)
{
	assert_escaped("caf\xe9!\xe6\x97", "caf\\xe9!\\xe6\\x97");
}

static void escaping_twice_changes_nothing(void **state G_GNUC_UNUSED)
{
	assert_escaped("a\\x1b", "a\\x1b");
}

static void width_counts_terminal_columns(void **state G_GNUC_UNUSED)
{
	assert_int_equal(text_width("a日e\xcc\x81"), 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(printable_text_is_unchanged),
		cmocka_unit_test(control_codes_become_visible),
		cmocka_unit_test(every_byte_is_judged_in_every_place),
		cmocka_unit_test(invalid_utf8_becomes_visible),
		cmocka_unit_test(escaping_twice_changes_nothing),
		cmocka_unit_test(width_counts_terminal_columns),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
