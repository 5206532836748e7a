/* The full-screen browser. */
#pragma once

#include "query/session.h"

struct capture;

/*
 * Explores @session on the terminal until the user quits; keys come from /dev/tty, so standard
 * input may be the recording. The terminal is restored before it returns.
 *
 * @capture is the live source of the session's recording, or NULL; it stays the caller's.
 * @commands, which ends in NULL, run once the input is loaded, starting from the last event; a
 * report among them opens as a view.
 *
 * False if the terminal or the recording cannot be used. The caller prints @error, but not the
 * recording's warnings: the browser shows those. After SIGTERM, SIGHUP or SIGQUIT, @signal_number
 * is that signal, for the caller to raise once it has cleaned up; else it is 0.
 */
bool browser_run(struct session *session, struct capture *capture, const char *const *commands,
		 int *signal_number, GError **error);
