#include "config.h"

#include "ui/watch.h"

#include <signal.h>
#include <unistd.h>

#include "base/i18n.h"
#include "live/relay.h"
#include "perfdata/writer.h"
#include "ui/message.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

struct watch {
	const struct capture_options *options;
	struct capture *capture;
	struct relay *relay; /* in its place, for standard input */
	struct sigaction earlier[G_N_ELEMENTS(stop_signals)];
	bool handles_signals;
	bool file_displaced; /* what now lies at the path of -o is not ours to replace */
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

static bool start_capture(struct watch *watch, GError **error)
{
	(void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, the command's status is thrown away */
	if (watch->options->streams != STREAMS_KEPT)
		take_signals(watch);
	capture_to_stop = watch->capture = capture_start(watch->options, error);
	if (watch->capture && stop_asked)
		capture_stop(watch->capture);
	return watch->capture;
}

bool watch_is_needed(const struct capture_options *options)
{
	return capture_is_asked_for(options) || options->save_path || options->duration_ns;
}

struct watch *watch_start(const struct capture_options *options, GError **error)
{
	struct watch *watch = g_new0(struct watch, 1);

	watch->options = options;
	if (capture_is_asked_for(options))
		start_capture(watch, error);
	else
		watch->relay = relay_start(STDIN_FILENO, options, error);
	if (!watch->capture && !watch->relay)
		g_clear_pointer(&watch, watch_free);
	return watch;
}

struct recording *watch_open_recording(struct watch *watch)
{
	if (watch->relay)
		return recording_open_stream(relay_take_stream(watch->relay), _("standard input"));
	return recording_open_stream(capture_take_stream(watch->capture),
				     capture_name(watch->capture));
}

struct capture *watch_capture(const struct watch *watch)
{
	return watch->capture;
}

static void take_the_rest(struct recording *recording)
{
	while (!recording_is_complete(recording))
		if (!recording_advance(recording))
			recording_wait(recording, -1);
}

/* Each of these two is false if the file of -o was cut short. */
static bool finish_capture(struct watch *watch, struct recording *recording)
{
	capture_stop(watch->capture);
	take_the_rest(recording);

	const struct capture_state state = capture_state(watch->capture);
	const char *warning;

	for (unsigned i = 0; (warning = capture_warning(watch->capture, i)); i++)
		message_print(_("warning: %s"), warning);
	if (state.command_ended && state.command_status && !stop_asked) {
		g_autofree char *status = capture_describe(&state);

		message_print("%s", status);
	}
	watch->file_displaced = state.file_displaced;
	end_capture(watch);
	return state.phase != CAPTURE_FAILED;
}

static bool finish_relay(struct watch *watch, struct recording *recording)
{
	g_autoptr(GError) problem = NULL;

	if (!relay_finish(watch->relay, &problem))
		message_print(_("warning: %s"), problem->message);
	take_the_rest(recording);
	watch->file_displaced = relay_file_is_displaced(watch->relay);
	return !problem;
}

bool watch_finish(struct watch *watch, struct recording *recording, GError **error)
{
	const char *path = watch->options->save_path;
	/* After a full disk, the file and the recording need not hold the same events. */
	const bool is_whole = (watch->relay ? finish_relay : finish_capture)(watch, recording) &&
			      !recording_error(recording) && !recording_warnings(recording)->len;
	const enum existing_file existing =
		watch->file_displaced ? EXISTING_KEEP_AS_OLD : EXISTING_REPLACE;
	const bool finished =
		!path || !is_whole || recording_write(recording, path, existing, NULL, error);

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
	g_clear_pointer(&watch->relay, relay_free);
	g_free(watch);
}
