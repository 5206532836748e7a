/* The one error domain. Messages are translated, and say what went wrong and where. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MAPVIEW_ERROR mapview_error_quark()

enum error_code {
	ERROR_INPUT, /* something cannot be read or written */
	ERROR_USAGE, /* a bad option or command */
	ERROR_CANCELLED,
};

GQuark mapview_error_quark(void);

/* Sets @error, with the message escaped. Always false, so that callers can return it. */
bool fail(GError **error, enum error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
