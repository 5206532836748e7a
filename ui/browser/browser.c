#include "config.h"

#include "base/error.h"
#include "ui/browser/browser.h"

bool browser_run(struct session *session G_GNUC_UNUSED, struct capture *capture G_GNUC_UNUSED,
		 const char *const *commands G_GNUC_UNUSED, int *signal_number, GError **error)
{
	*signal_number = 0;
	return fail(error, ERROR_USAGE, "the browser is not built yet; use --batch");
}
