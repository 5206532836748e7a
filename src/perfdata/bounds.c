#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "perfdata/bounds.h"

bool bounds_allow_events(uint64_t count, GError **error)
{
	return count <= LIMIT_EVENTS ||
	       fail(error, ERROR_INPUT, _("more than %d events, which is the limit"), LIMIT_EVENTS);
}

bool bounds_allow_attrs(uint64_t count, GError **error)
{
	return count <= LIMIT_ATTRS ||
	       fail(error, ERROR_INPUT, _("more than %d perf events (attrs), which is the limit"),
		    LIMIT_ATTRS);
}

bool bounds_allow_density(uint64_t events, uint64_t given, GError **error)
{
	return events < LIMIT_EVENTS_PER_BYTE_FROM || events / LIMIT_EVENTS_PER_BYTE <= given ||
	       fail(error, ERROR_INPUT,
		    _("it decompresses to more than %d events a byte, which is the limit"),
		    LIMIT_EVENTS_PER_BYTE);
}

bool bounds_allow_spool(uint64_t size, uint64_t given, GError **error)
{
	if (size >> 30 >= LIMIT_SPOOL_GIB)
		return fail(error, ERROR_INPUT,
			    _("more than %d GiB of piped or decompressed data, which is the limit"),
			    LIMIT_SPOOL_GIB);
	if (size >> 20 >= LIMIT_EXPANSION_FROM_MIB && size / LIMIT_EXPANSION > given)
		return fail(error, ERROR_INPUT,
			    _("it decompresses to more than %d times its size, which is the limit"),
			    LIMIT_EXPANSION);
	return true;
}
