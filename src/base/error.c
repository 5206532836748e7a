#include "config.h"

#include "base/error.h"
#include "base/text.h"

GQuark mapview_error_quark(void)
{
	return g_quark_from_static_string("mapview-error");
}

bool fail(GError **error, enum error_code code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *raw = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *message = text_escape(raw);
	g_set_error_literal(error, MAPVIEW_ERROR, code, message);
	return false;
}
