#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "ui/browser/verbs.h"
#include "ui/output.h"

static bool wants_json(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	return g_str_has_suffix(lower, ".json") || g_str_has_suffix(lower, ".jsonl");
}

/* What batch mode would print for the view's command, unless the user has arranged the rows. */
static struct report *report_to_save(struct view *view, bool json, GError **error)
{
	struct report *report = NULL;

	if (!view->command || view->listing.order)
		return listing_as_report(&view->listing);
	if (!command_run(view->session, view->command, &report, error))
		return NULL;
	return json ? report : report_as_table(report);
}

static bool cannot_write(const char *path, GError **error)
{
	if (errno == EEXIST)
		return fail(error, ERROR_USAGE, _("%s exists; \"save! %s\" replaces it"), path,
			    path);
	return fail(error, ERROR_INPUT, _("cannot write %s: %s"), path, g_strerror(errno));
}

/* Closes @fd. */
static bool write_view(const struct request *request, int fd)
{
	const bool json = wants_json(request->arguments);
	const struct progress *progress = session_progress(request->browser->session);
	FILE *stream = fdopen(fd, "w");
	struct report *report = report_to_save(request->view, json, request->error);
	const bool written = report && (json ? output_json : output_text)(report, stream, progress,
									  request->error);

	g_clear_pointer(&report, report_free);
	if (fclose(stream) && written)
		return cannot_write(request->arguments, request->error);
	return written;
}

/* A file that is replaced stays whole until the new one is. */
static bool save(const struct request *request, bool replace)
{
	const char *path = request->arguments;
	g_autofree char *draft = replace ? g_strconcat(path, ".XXXXXX", NULL) : g_strdup(path);

	if (!*path)
		return fail(request->error, ERROR_USAGE,
			    _("name a file, such as view.txt or view.json"));
	if (!request->view->listing.report)
		return fail(request->error, ERROR_USAGE, _("there is no row here"));
	if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return fail(request->error, ERROR_USAGE, _("%s is not a regular file"), path);

	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	const int fd = replace ? g_mkstemp_full(draft, flags, 0600) : open(draft, flags, 0600);

	if (fd < 0)
		return cannot_write(path, request->error);
	if (!write_view(request, fd) ||
	    (replace && rename(draft, path) && !cannot_write(path, request->error))) {
		unlink(draft);
		return false;
	}
	browser_say(request->browser, ROLE_PLAIN, _("Saved the view to %s."), path);
	return true;
}

bool verb_save(const struct request *request)
{
	return save(request, false);
}

bool verb_save_over(const struct request *request)
{
	return save(request, true);
}
