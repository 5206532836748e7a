/* What the program says on standard error: messages, and a line of progress on a terminal. */
#pragma once

#include "base/progress.h"

enum exit_status {
	EXIT_ANSWERED = 0,
	EXIT_UNREADABLE = 1,
	EXIT_BAD_USAGE = 2,
};

/* Prints "mapview: ...", escaped. */
void message_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints @error, and gives the exit status that goes with it. */
enum exit_status message_fail(const GError *error);

/* Shows work that has lasted a while, if standard error is a terminal. */
struct progress message_progress(void);
void message_end_progress(void);
