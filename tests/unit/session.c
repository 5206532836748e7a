/* Work that is done ahead, or put off and taken up again, gives the same answers. */
#include "config.h"

#include "base/error.h"
#include "findings/findings.h"
#include "query/command.h"
#include "query/session.h"
#include "tests/unit/builder.h"

enum {
	PROCESSES = 9000,
	MAPS = 20000,
	PAGE = 4096,
};

/* Each child execs, and is then sampled in a map that only perf still has. */
static int setup(void **state)
{
	struct builder *builder = builder_new(true);

	put_exec(builder, PROCESS(1), "shell");
	put_map(builder, PROCESS(1), PAGE, 9 * (uint64_t)PAGE, RX, "/no/shell", 0);
	put_map(builder, PROCESS(1), 2 * (uint64_t)PAGE, 3 * (uint64_t)PAGE, RX, "//anon", 0);
	for (int32_t child = 0; child < PROCESSES; child++) {
		const struct ids ids = PROCESS(2 + child % 1000);

		put_fork(builder, ids, PROCESS(1));
		put_exec(builder, ids, "tool");
		put_sample(builder, ids, MODE_USER, PAGE);
		put_exit(builder, ids);
	}
	*state = builder;
	return 0;
}

static struct session *open_session(const struct builder *builder)
{
	return session_new(recording_open_bytes(builder->bytes->data, builder->bytes->len, "built"),
			   RULES_KERNEL, NULL);
}

static char *describe(const struct findings *findings)
{
	GString *text = g_string_new(NULL);

	for (unsigned i = 0; i < findings_count(findings); i++) {
		const struct finding *finding = findings_get(findings, i);
		g_autoptr(GArray) shares = finding_shares(finding);

		g_string_append_printf(text, "%s #%u %u: %s\n", finding_kind_key(finding->kind),
				       finding->event, shares->len, finding->message);
	}
	return g_string_free(text, FALSE);
}

static void assert_usual_findings(const struct builder *builder, const struct findings *findings)
{
	struct session *plain = open_session(builder);

	assert_true(session_load(plain, NULL));

	g_autofree char *usual = describe(session_findings(plain, NULL));
	g_autofree char *found = describe(findings);

	assert_non_null(strstr(usual, "perf keeps 27,000 maps"));
	assert_string_equal(found, usual);
	session_free(plain);
}

static bool always_cancel(const char *what G_GNUC_UNUSED, uint64_t done G_GNUC_UNUSED,
			  uint64_t total G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	return false;
}

static void findings_come_however_often_they_are_put_off(void **state)
{
	struct session *session = open_session(*state);
	const struct findings *findings = NULL;
	unsigned tries = 0;

	assert_true(session_load(session, NULL));
	session_set_progress(session, (struct progress){ .report = always_cancel });
	for (; !findings && tries < 100; tries++)
		findings = session_findings(session, NULL);
	assert_in_range(tries, 15, 99);
	assert_usual_findings(*state, findings);
	session_free(session);
}

static bool cancel_once(const char *what G_GNUC_UNUSED, uint64_t done G_GNUC_UNUSED,
			uint64_t total G_GNUC_UNUSED, void *reports_left)
{
	return (*(int *)reports_left)-- != 0;
}

/* The rows as text, or the error; NULL if cancelled. */
static char *answer(struct session *session, const char *command)
{
	g_autoptr(GError) error = NULL;
	struct report *report = NULL;
	struct row row;

	if (!command_run(session, command, &report, &error))
		return error->code == ERROR_CANCELLED ? NULL : g_strdup(error->message);

	GString *text = g_string_new(NULL);

	row_init(&row, FOR_PEOPLE);
	for (size_t index = 0; index < report->row_count; index++) {
		report_fetch(report, index, &row);
		for (unsigned i = 0; i < row.cell_count; i++)
			cell_append(text, &row.cells[i]);
	}
	row_clear(&row);
	report_free(report);
	return g_string_free(text, FALSE);
}

/* Gives the number of places at which it could be cancelled. */
static int cancel_everywhere(const struct builder *builder, const char *command,
			     const char *expected)
{
	for (int places = 0;; places++) {
		struct session *session = open_session(builder);
		int reports_left = places;

		assert_true(session_load(session, NULL));
		session_set_progress(
			session, (struct progress){ .report = cancel_once, .data = &reports_left });

		g_autofree char *first = answer(session, command);
		g_autofree char *again = first ? NULL : answer(session, command);

		session_free(session);
		assert_int_equal(!first, reports_left < 0);
		if (!strstr(first ?: again ?: "", expected))
			fail_msg("%s gave: %s", command, first ?: again);
		if (first)
			return places;
	}
}

static void what_reads_every_map_can_be_cancelled_and_asked_again(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "who 1000", "/no/library" },
		{ "history 2000", "/no/library" },
		{ "files", "20,000" },
		{ "stack", "/no/library" },
		{ "history nothing", "no symbol" },
		{ "history library+0x10", "9c40000" },
	};
	struct builder *builder = builder_new(true);

	put_exec(builder, PROCESS(1), "app");
	for (uint64_t map = 1; map <= MAPS; map++)
		put_map(builder, PROCESS(1), 2 * map * PAGE, (2 * map + 1) * PAGE, RX,
			"/no/library", 0);
	put_sample(builder, PROCESS(1), MODE_USER, 2 * (uint64_t)PAGE);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_true(cancel_everywhere(builder, cases[i][0], cases[i][1]) >= 4);
	builder_free(builder);
}

static void a_model_that_was_expected_is_the_same(void **state)
{
	struct session *session = open_session(*state);

	session_expect_rules(session, RULES_PERF);
	assert_true(session_load(session, NULL));
	assert_usual_findings(*state, session_findings(session, NULL));
	session_free(session);
}

static void a_model_that_was_expected_need_not_be_asked_for(void **state)
{
	struct session *session = open_session(*state);

	session_expect_rules(session, RULES_PERF_2010);
	assert_true(session_load(session, NULL));
	assert_int_equal(model_totals(session_model(session))->tasks, PROCESSES + 1);
	session_free(session);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(findings_come_however_often_they_are_put_off),
		cmocka_unit_test(what_reads_every_map_can_be_cancelled_and_asked_again),
		cmocka_unit_test(a_model_that_was_expected_is_the_same),
		cmocka_unit_test(a_model_that_was_expected_need_not_be_asked_for),
	};

	return cmocka_run_group_tests(tests, setup, builder_teardown);
}
