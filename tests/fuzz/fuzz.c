#include "config.h"

#include <stdlib.h>

#include "base/text.h"
#include "query/command.h"
#include "symbols/symbols.h"
#include "tests/fuzz/fuzz.h"

enum {
	ROWS_PER_REPORT = 40,
};

static void check_showable(const char *text)
{
	g_autofree char *escaped = text_escape(text);

	if (strcmp(text, escaped) != 0)
		abort();
}

struct session *fuzz_open(const void *bytes, size_t size, enum rules_id rules)
{
	/* Paths in the input must not lead to this machine's files. */
	static const struct symbols_options options = { .symfs = "/nonexistent" };
	struct session *session =
		session_new(recording_open_bytes(bytes, size, "fuzz"), rules, &options);
	g_autoptr(GError) error = NULL;

	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	if (!session_load(session, &error)) {
		check_showable(error->message);
		session_free(session);
		return NULL;
	}

	const GPtrArray *warnings = recording_warnings(session_recording(session));

	for (unsigned i = 0; i < warnings->len; i++)
		check_showable(warnings->pdata[i]);
	return session;
}

static void draw(struct report *report, enum audience audience)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct row row;

	row_init(&row, audience);
	for (size_t i = 0; i < report->row_count; i += 1 + report->row_count / ROWS_PER_REPORT) {
		report_fetch(report, i, &row);
		for (unsigned column = 0; column < report->type->column_count; column++)
			if (audience == FOR_PEOPLE &&
			    column_is_for(&report->type->columns[column], audience))
				cell_append(text, &row.cells[column]);
	}
	row_clear(&row);
	check_showable(text->str);
}

void fuzz_run(struct session *session, const char *line)
{
	const struct command *command = command_find(line, NULL);
	g_autoptr(GError) error = NULL;
	struct report *report = NULL;

	if (command && command->argument == ARGUMENT_PATH)
		return;
	if (!command_run(session, line, &report, &error))
		check_showable(error->message);
	if (!report)
		return;
	draw(report, FOR_JSON);
	report = report_as_table(report);
	draw(report, FOR_PEOPLE);
	report_free(report);
}
