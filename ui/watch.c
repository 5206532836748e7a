#include "config.h"

#include "ui/watch.h"

#include <signal.h>

#include "base/i18n.h"
#include "perfdata/writer.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

struct watch {
	const struct capture_options *options;
	struct capture *capture;
	struct sigaction earlier[G_N_ELEMENTS(stop_signals)];
	bool handles_signals;
};

static struct capture *volatile capture_to_stop;
static volatile sig_atomic_t stop_asked;

static void on_stop_signal(G_GNUC_UNUSED int number)
{
	stop_asked = true;
	if (capture_to_stop)
		capture_stop(capture_to_stop);
}

/* A shell ignores SIGINT in its background jobs, yet scripts stop a recorder with it. */
static void take_signals(struct watch *watch)
{
	const struct sigaction action = { .sa_handler = on_stop_signal, .sa_flags = SA_RESTART };

	for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &watch->earlier[i]);
		if (stop_signals[i] != SIGHUP || watch->earlier[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &action, NULL);
	}
	watch->handles_signals = true;
}

static void release_signals(struct watch *watch)
{
	for (size_t i = 0; watch->handles_signals && i < G_N_ELEMENTS(stop_signals); i++)
		sigaction(stop_signals[i], &watch->earlier[i], NULL);
	watch->handles_signals = false;
}

static void end_capture(struct watch *watch)
{
	capture_to_stop = NULL;
	g_clear_pointer(&watch->capture, capture_free);
}

struct watch *watch_start(const struct capture_options *options, GError **error)
{
	struct watch *watch = g_new0(struct watch, 1);

	watch->options = options;
	signal(SIGCHLD, SIG_DFL); /* if it is ignored, the command's status is thrown away */
	if (options->streams != STREAMS_KEPT)
		take_signals(watch);
	capture_to_stop = watch->capture = capture_start(options, error);
	if (!watch->capture)
		g_clear_pointer(&watch, watch_free);
	else if (stop_asked)
		capture_stop(watch->capture);
	return watch;
}

struct recording *watch_open_recording(struct watch *watch)
{
	return recording_open_stream(capture_take_stream(watch->capture),
				     capture_name(watch->capture));
}

struct capture *watch_capture(const struct watch *watch)
{
	return watch->capture;
}

static void report_end(struct capture *capture)
{
	const struct capture_state state = capture_state(capture);
	const char *warning;

	for (unsigned i = 0; (warning = capture_warning(capture, i)); i++)
		g_printerr("%s: %s\n", PACKAGE_NAME, warning);
	if (state.command_ended && state.command_status && !stop_asked) {
		g_autofree char *status = capture_describe(&state);

		g_printerr("%s: %s\n", PACKAGE_NAME, status);
	}
}

bool watch_finish(struct watch *watch, struct recording *recording, GError **error)
{
	const char *path = watch->options->save_path;

	capture_stop(watch->capture);
	while (!recording_is_complete(recording))
		if (!recording_advance(recording))
			recording_wait(recording, -1);

	/* After a full disk, the file and the recording need not hold the same events. */
	const bool is_whole = capture_state(watch->capture).phase != CAPTURE_FAILED &&
			      !recording_error(recording) && !recording_warnings(recording)->len;

	report_end(watch->capture);
	end_capture(watch);

	const bool finished = !path || !is_whole ||
			      recording_write(recording, path, EXISTING_REPLACE, NULL, error);

	release_signals(watch);
	if (!finished)
		g_prefix_error(error,
			       _("the capture is saved in pipe layout, without build-ids: "));
	return finished;
}

void watch_free(struct watch *watch)
{
	if (!watch)
		return;
	end_capture(watch);
	release_signals(watch);
	g_free(watch);
}
