/*
 * The front end's side of a live capture. The order of calls:
 *
 *   batch:    watch_start, watch_open_recording, session_load, watch_finish, commands, watch_free
 *   browser:  watch_start, watch_open_recording, the browser,  watch_finish,           watch_free
 */
#pragma once

#include "live/capture.h"
#include "perfdata/recording.h"

struct watch;

/* Whether @options ask for a capture, or to save or cut short the stream on standard input. */
bool watch_is_needed(const struct capture_options *options);

/*
 * Starts the capture; @options must outlive the watch. Unless its streams are STREAMS_KEPT, which
 * is how the browser runs, Ctrl-C, SIGTERM and SIGHUP end the capture and not the program, until
 * watch_finish().
 */
struct watch *watch_start(const struct capture_options *options, GError **error);

/* Call it once. The caller frees the recording, after watch_finish(). */
struct recording *watch_open_recording(struct watch *watch);

/* For the browser to show. NULL for standard input, and after watch_finish(). */
struct capture *watch_capture(const struct watch *watch);

/*
 * Ends the capture and its command, prints their warnings and a failed command's status on
 * standard error, takes the rest of @recording and gives the file of -o its final layout. False if
 * that file could not be finished; the recording is still good.
 */
bool watch_finish(struct watch *watch, struct recording *recording, GError **error);

void watch_free(struct watch *watch);
