#include "config.h"

#include <locale.h>
#include <signal.h>

#include "base/error.h"
#include "base/i18n.h"
#include "query/command.h"
#include "ui/batch.h"
#include "ui/browser/browser.h"
#include "ui/demo.h"
#include "ui/watch.h"

static const char default_file[] = "perf.data";

/* A slip should show before a long load or a capture, not after it. */
static bool check_commands(const struct options *options, GError **error)
{
	const struct script *script = &options->script;

	for (unsigned i = 0; i < script->lines->len; i++) {
		const char *line = script->lines->pdata[i];

		if (!command_find(line, error)) {
			g_prefix_error(error, "%s", (const char *)script->places->pdata[i]);
			return false;
		}
	}
	return true;
}

static bool asks_only_for_help(const struct options *options)
{
	const GPtrArray *lines = options->script.lines;
	const struct command *command =
		lines->len == 1 ? command_find(lines->pdata[0], NULL) : NULL;

	return command && command == command_find("help", NULL) && !options->files->len;
}

static struct recording *open_recording(struct options *options, GError **error)
{
	if (options->demo || asks_only_for_help(options)) {
		size_t size;
		const void *bytes = demo_recording(&size);

		return recording_open_bytes(bytes, size, "demo");
	}
	if (!options->files->len && !g_file_test(default_file, G_FILE_TEST_EXISTS)) {
		fail(error, ERROR_INPUT,
		     _("there is no perf.data here. Record one with \"perf record -- COMMAND\", "
		       "watch a "
		       "command live with \"mapview -- COMMAND\", or try \"mapview --demo\"."));
		return NULL;
	}
	if (!options->files->len)
		g_ptr_array_add(options->files, (void *)default_file);
	g_ptr_array_add(options->files, NULL);

	struct recording *recording =
		recording_open((const char *const *)options->files->pdata, error);

	g_ptr_array_set_size(options->files, (int)options->files->len - 1);
	return recording;
}

static enum exit_status browse(struct session *session, struct watch *watch,
			       const struct options *options, int *signal_number)
{
	g_autoptr(GPtrArray) commands = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	g_ptr_array_extend(commands, options->script.lines, NULL, NULL);
	g_ptr_array_add(commands, NULL);
	/* A hang-up comes more than once, and must not cut short the ending of a capture. */
	if (watch)
		(void)signal(SIGHUP, SIG_IGN);
	if (browser_run(session, watch ? watch_capture(watch) : NULL,
			(const char *const *)commands->pdata, signal_number, &error))
		return EXIT_ANSWERED;
	return message_fail(error);
}

static enum exit_status explore(struct recording *recording, struct watch *watch,
				const struct options *options, int *signal_number)
{
	struct session *session = session_new(recording, options->rules, &options->symbols);
	enum exit_status status = options->batch ? batch_load(session, options)
						 : browse(session, watch, options, signal_number);
	const bool can_answer = options->batch && status == EXIT_ANSWERED;
	g_autoptr(GError) error = NULL;

	if (watch && !watch_finish(watch, recording, &error))
		status = message_fail(error);
	if (can_answer) {
		const enum exit_status answered = batch_run(session, options);

		status = MAX(status, answered);
	}
	session_free(session);
	return status;
}

static enum exit_status run(struct options *options, int *signal_number)
{
	g_autoptr(GError) error = NULL;

	if (options->batch && !check_commands(options, &error))
		return message_fail(error);
	if (!watch_is_needed(&options->capture)) {
		struct recording *recording = open_recording(options, &error);

		return recording ? explore(recording, NULL, options, signal_number)
				 : message_fail(error);
	}

	struct watch *watch = watch_start(&options->capture, &error);

	if (!watch)
		return message_fail(error);

	const enum exit_status status =
		explore(watch_open_recording(watch), watch, options, signal_number);

	watch_free(watch);
	return status;
}

int main(int argc, char **argv)
{
	struct options options;
	int signal_number = 0;

	(void)setlocale(LC_ALL, "");
	bindtextdomain(PACKAGE, g_getenv("MAPVIEW_LOCALEDIR") ?: LOCALEDIR);
	bind_textdomain_codeset(PACKAGE, "UTF-8");
	textdomain(PACKAGE);
	options_parse(&options, argc, argv);

	const enum exit_status status = run(&options, &signal_number);

	options_clear(&options);
	if (signal_number) {
		(void)signal(signal_number, SIG_DFL);
		(void)raise(signal_number);
	}
	return status;
}
