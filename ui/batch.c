#include "config.h"

#include <signal.h>
#include <unistd.h>

#include "base/i18n.h"
#include "query/command.h"
#include "ui/batch.h"
#include "ui/output.h"

static void let_pass(int signal_number G_GNUC_UNUSED)
{
}

static void print_warnings(const struct recording *recording, unsigned first)
{
	const GPtrArray *warnings = recording_warnings(recording);

	for (unsigned i = first; i < warnings->len; i++)
		message_print(_("warning: %s"), (const char *)warnings->pdata[i]);
}

enum exit_status batch_load(struct session *session, const struct options *options)
{
	const struct recording *recording = session_recording(session);
	const bool is_live = capture_is_asked_for(&options->capture);
	const bool is_piped =
		g_ptr_array_find_with_equal_func(options->files, "-", g_str_equal, NULL) &&
		!recording_source(recording)->bytes_total;
	/*
	 * Ctrl-C also reaches the recorder that feeds the pipe, which then ends it. A second one
	 * kills.
	 */
	const struct sigaction once = { .sa_handler = let_pass, .sa_flags = SA_RESETHAND };
	g_autoptr(GError) error = NULL;
	struct sigaction earlier;

	if (is_piped)
		sigaction(SIGINT, &once, &earlier);
	/* A line of progress would cut into the output of a command that is being watched. */
	if (!is_live && !is_piped)
		session_set_progress(session, message_progress());
	for (unsigned i = 0; i < options->script.lines->len; i++)
		command_expect(session, options->script.lines->pdata[i]);

	const bool loaded = session_load(session, &error);

	if (is_piped)
		sigaction(SIGINT, &earlier, NULL);
	message_end_progress();
	print_warnings(recording, 0);
	return loaded ? EXIT_ANSWERED : message_fail(error);
}

static bool print_report(struct report *report, bool json, bool is_first, GError **error)
{
	const struct progress progress =
		isatty(STDOUT_FILENO) ? (struct progress){ 0 } : message_progress();

	if (!json) {
		report = report_as_table(report);
		if (!is_first)
			putchar('\n');
	}

	const bool printed = (json ? output_json : output_text)(report, stdout, &progress, error);

	message_end_progress();
	report_free(report);
	return printed;
}

enum exit_status batch_run(struct session *session, const struct options *options)
{
	const struct script *script = &options->script;
	struct recording *recording = session_recording(session);
	const unsigned warned = recording_warnings(recording)->len;
	unsigned reports = 0;

	session_set_progress(session, message_progress());
	for (unsigned i = 0; i < MAX(script->lines->len, 1); i++) {
		const char *line = script->lines->len ? script->lines->pdata[i] : "summary";
		g_autoptr(GError) error = NULL;
		struct report *report;

		if (!command_run(session, line, &report, &error)) {
			g_prefix_error(&error, "%s",
				       script->lines->len ? (const char *)script->places->pdata[i]
							  : "");
			return message_fail(error);
		}

		g_autofree char *remark = session_take_remark(session);

		message_end_progress();
		if (remark)
			message_print("%s", remark);
		if (report && !print_report(report, options->json, !reports++, &error))
			return message_fail(error);
	}
	/* The file may have changed under the commands. */
	recording_advance(recording);
	print_warnings(recording, warned);
	return EXIT_ANSWERED;
}
