#include "config.h"

#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "query/describe.h"
#include "ui/message.h"

enum {
	PROGRESS_DELAY_US = 300000,
	PROGRESS_INTERVAL_US = 100000,
};

static gint64 progress_due; /* 0 while no work is going on */
static size_t progress_width;

static void show_line(const char *line)
{
	const size_t width = text_width(line);

	g_printerr("\r%s%*s\r", line, (int)(MAX(progress_width, width) - width), "");
	progress_width = width;
}

void message_end_progress(void)
{
	if (progress_width)
		show_line("");
	progress_due = 0;
}

static bool show_progress(const char *what, uint64_t done, uint64_t total, void *data G_GNUC_UNUSED)
{
	const gint64 now = g_get_monotonic_time();

	if (!progress_due)
		progress_due = now + PROGRESS_DELAY_US;
	if (now < progress_due)
		return true;
	progress_due = now + PROGRESS_INTERVAL_US;

	g_autoptr(GString) line = g_string_new(what);

	g_string_append(line, total || done ? ": " : "");
	if (total)
		g_string_append_printf(line, "%d%%",
				       (int)(100 * (double)MIN(done, total) / (double)total));
	else if (done)
		describe_size(line, done);
	show_line(line->str);
	return true;
}

struct progress message_progress(void)
{
	return (struct progress){ .report = isatty(STDERR_FILENO) ? show_progress : NULL };
}

void message_print(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *raw = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *text = text_escape(raw);

	message_end_progress();
	g_printerr("%s: %s\n", PACKAGE, text);
}

enum exit_status message_fail(const GError *error)
{
	message_print("%s", error->message);
	return error->code == ERROR_USAGE ? EXIT_BAD_USAGE : EXIT_UNREADABLE;
}
