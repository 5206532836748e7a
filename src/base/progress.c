#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/progress.h"

bool progress_report(const struct progress *progress, const char *what, uint64_t done,
		     uint64_t total, GError **error)
{
	if (!progress || !progress->report || progress->report(what, done, total, progress->data))
		return true;
	return fail(error, ERROR_CANCELLED, _("cancelled"));
}
