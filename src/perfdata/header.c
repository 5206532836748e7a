#include "config.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/i18n.h"
#include "perfdata/header.h"

enum {
	OLDEST_HEADER_SIZE = 72,
	TAR_MAGIC_OFFSET = 257,
};

static bool has_at(struct cursor bytes, size_t offset, const char *text)
{
	const struct cursor found = cursor_slice(bytes, offset, strlen(text));

	return !found.overrun && !memcmp(found.at, text, strlen(text));
}

bool header_has_magic(struct cursor bytes)
{
	return has_at(bytes, 0, "PERFILE2") || has_at(bytes, 0, "2ELIFREP") ||
	       has_at(bytes, 0, "PERFFILE") || has_at(bytes, 0, "ELIFFREP");
}

static bool is_text(struct cursor bytes)
{
	for (size_t left = MIN(cursor_left(&bytes), HEADER_SNIFF_SIZE); left; left--) {
		const uint8_t byte = cursor_u8(&bytes);

		if (byte < ' ' && !g_ascii_isspace(byte))
			return false;
	}
	return true;
}

static const char *explain_other_file(struct cursor bytes)
{
	const size_t sniffed = MIN(cursor_left(&bytes), HEADER_SNIFF_SIZE);

	if (!sniffed)
		return _("it is empty, and so no recording");
	if (has_at(bytes, TAR_MAGIC_OFFSET, "ustar"))
		return _("this is a tar archive, not a recording; if perf archive made it, unpack "
			 "it "
			 "into ~/.debug for its symbols, and give the perf.data that came with it");
	if (has_at(bytes, 0, "PK\3\4"))
		return _("this is a zip archive, not a recording; unpack it, and give the "
			 "perf.data");
	if (has_at(bytes, 0, "\177ELF"))
		return _("this is a program or core file, not a recording; to run a program and "
			 "watch "
			 "it, use: mapview -- COMMAND");
	if (has_at(bytes, 0, "DTiJ") || has_at(bytes, 0, "JiTD"))
		return _(
			"this is a JIT dump, not a recording; give the file that perf inject --jit "
			"writes");
	if (memmem(bytes.at, sniffed, "PERFILE2", strlen("PERFILE2")))
		return _("other output precedes the recording; record to a file, or keep other "
			 "output out of the pipe");
	if (is_text(bytes))
		return _("this is text, not a recording; if perf script or perf report printed it, "
			 "give the perf.data that they read");
	return _("not a perf recording");
}

/* The bitmap is an array of the writer's longs. Every writer sets some of the first 32 bits. */
static void read_features(struct cursor *cur, struct header *out)
{
	for (size_t i = 0; i < G_N_ELEMENTS(out->features); i++)
		out->features[i] = cursor_u64(cur);
	if ((uint32_t)out->features[0] || !out->features[0] ||
	    cur->swapped == (G_BYTE_ORDER == G_BIG_ENDIAN))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(out->features); i++)
		out->features[i] = out->features[i] << 32 | out->features[i] >> 32;
}

bool header_parse(struct cursor bytes, struct header *out, GError **error)
{
	const size_t available = cursor_left(&bytes);

	*out = (struct header){ 0 };
	if (!header_has_magic(bytes))
		return fail(error, ERROR_INPUT, "%s", explain_other_file(bytes));

	/* The header's size shows the byte order, which the first version's magic does not. */
	bytes.swapped = false;
	cursor_skip(&bytes, 8);

	uint64_t size = cursor_u64(&bytes);

	if (size > UINT32_MAX) {
		bytes.swapped = out->swapped = true;
		size = __builtin_bswap64(size);
	}
	out->is_pipe = size == PIPE_HEADER_SIZE;
	if (out->is_pipe)
		return true;

	out->attr_entry_size = cursor_u64(&bytes);
	out->attrs = section_parse(&bytes);
	out->data = section_parse(&bytes);
	section_parse(&bytes);
	if (size >= FILE_HEADER_SIZE)
		read_features(&bytes, out);
	if (bytes.overrun)
		return fail(error, ERROR_INPUT,
			    _("the recording is cut short in its header, at byte %zu"), available);
	if (size < OLDEST_HEADER_SIZE || size > UINT16_MAX)
		return fail(error, ERROR_INPUT,
			    _("the header is damaged: at byte 8 it gives its size as %" PRIu64),
			    size);
	return true;
}
