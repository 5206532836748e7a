#include "config.h"

#include <errno.h>

#include "base/error.h"
#include "base/i18n.h"
#include "ui/stream.h"

bool stream_flush(GString *out, FILE *stream, GError **error)
{
	const bool written = fwrite(out->str, 1, out->len, stream) == out->len && !fflush(stream);

	g_string_truncate(out, 0);
	return written ||
	       fail(error, ERROR_INPUT, _("cannot write the output: %s"), g_strerror(errno));
}

bool stream_rows(GString *out, FILE *stream, const struct progress *progress, size_t done,
		 size_t total, GError **error)
{
	enum {
		FLUSH_SIZE = 64 << 10
	};

	return (out->len < FLUSH_SIZE || stream_flush(out, stream, error)) &&
	       progress_step(progress, N_("writing"), done, total, error);
}
