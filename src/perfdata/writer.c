#include "config.h"

#include "perfdata/writer.h"

#include <sys/stat.h>

#include "base/error.h"
#include "base/i18n.h"
#include "perfdata/attr_map.h"
#include "perfdata/buildids.h"
#include "perfdata/encode.h"
#include "perfdata/header.h"

enum {
	CHUNK_SIZE = 256 << 10,
};

/* The layout: header, each attr's ids, attrs, data, table of features, features. */
struct writer {
	const struct recording *recording;
	struct outfile file;
	struct encoder out;
	uint64_t written; /* what came before the bytes in `out` */
	struct attr_map attrs;
	struct build_id_finder *build_ids;
	struct header header;
};

static uint64_t position(const struct writer *writer)
{
	return writer->written + writer->out.bytes->len;
}

static bool flush(struct writer *writer, GError **error)
{
	GByteArray *bytes = writer->out.bytes;
	const bool flushed = outfile_append(&writer->file, bytes->data, bytes->len, error);

	writer->written += bytes->len;
	g_byte_array_set_size(bytes, 0);
	return flushed;
}

static void encode_section(struct encoder *out, struct section section)
{
	encode_u64(out, section.offset);
	encode_u64(out, section.size);
}

static void put_attrs(struct writer *writer)
{
	const GPtrArray *attrs = writer->attrs.attrs;
	struct section ids = { .offset = position(writer) };

	for (unsigned i = 0; i < attrs->len; i++)
		encode_ids(&writer->out, attrs->pdata[i]);
	writer->header.attrs.offset = position(writer);
	for (unsigned i = 0; i < attrs->len; i++) {
		const struct attr *attr = attrs->pdata[i];

		ids.offset += ids.size;
		ids.size = attr->ids->len * sizeof(uint64_t);
		encode_attr(&writer->out, attr);
		encode_section(&writer->out, ids);
	}
	writer->header.attrs.size = position(writer) - writer->header.attrs.offset;
}

/* Files that are read as one sequence each have their own byte order, ids and record layouts. */
static bool reads_back(struct writer *writer, const struct record *record, struct cursor bytes)
{
	const struct record_header header = record_parse_header(&bytes);
	const struct attr *found = attr_map_find(&writer->attrs, header.type, bytes);
	const struct attr *own = record->attr;

	found = found ? found : recording_attr(writer->recording, 0);
	return bytes.swapped == writer->out.swapped &&
	       (found == own ||
		(found->raw.sample_type == own->raw.sample_type &&
		 (header.type != PERF_RECORD_SAMPLE || !strcmp(found->name, own->name))));
}

static bool put_events(struct writer *writer, const struct progress *progress, GError **error)
{
	const event_id count = recording_count(writer->recording);
	uint64_t previous_time = 0;
	struct record record;

	writer->header.data.offset = position(writer);
	for (event_id event = 1; event <= count; event++) {
		const struct cursor bytes = recording_bytes(writer->recording, event);

		recording_read(writer->recording, event, &record);
		if (!reads_back(writer, &record, bytes))
			return fail(error, ERROR_INPUT,
				    _("the files were recorded with different perf events, and "
				      "cannot be saved as one"));
		/* Two markers release all that waits, so a late event keeps its number. */
		if (record.time < previous_time) {
			encode_round(&writer->out);
			encode_round(&writer->out);
		}
		previous_time = record.time;
		encode_bytes(&writer->out, bytes.at, cursor_left(&bytes));
		if (record_is_map(&record))
			build_id_finder_add(writer->build_ids, &record);
		if (writer->out.bytes->len >= CHUNK_SIZE) {
			encode_round(&writer->out);
			if (!flush(writer, error) ||
			    !progress_report(progress, _("Saving"), event, count, error))
				return false;
		}
	}
	encode_round(&writer->out);
	writer->header.data.size = position(writer) - writer->header.data.offset;
	return true;
}

static void put_features(struct writer *writer)
{
	struct recording_info info = *recording_info(writer->recording);
	g_autoptr(GHashTable) build_ids = build_id_finder_table(writer->build_ids);
	g_autoptr(GByteArray) bodies = g_byte_array_new();
	struct encoder out = { bodies, writer->out.swapped };
	struct section sections[FEATURE_CLOCK_DATA];
	unsigned count = 0;

	info.build_ids = build_ids;
	for (enum feature feature = FEATURE_TRACING_DATA; feature <= FEATURE_CLOCK_DATA;
	     feature++) {
		const uint64_t start = bodies->len;

		if (encode_feature(&out, feature, &info, writer->attrs.attrs)) {
			sections[count++] = (struct section){ start, bodies->len - start };
			writer->header.features[0] |= UINT64_C(1) << feature;
		}
	}

	const uint64_t base = position(writer) + (uint64_t)count * SECTION_SIZE;

	for (unsigned i = 0; i < count; i++)
		encode_section(&writer->out,
			       (struct section){ base + sections[i].offset, sections[i].size });
	encode_bytes(&writer->out, bodies->data, bodies->len);
}

static bool put_header(struct writer *writer, GError **error)
{
	struct encoder *out = &writer->out;

	encode_u64(out, MAGIC_V2);
	encode_u64(out, FILE_HEADER_SIZE);
	encode_u64(out, ENCODED_ATTR_SIZE + SECTION_SIZE);
	encode_section(out, writer->header.attrs);
	encode_section(out, writer->header.data);
	encode_zeros(out, SECTION_SIZE);
	for (size_t i = 0; i < G_N_ELEMENTS(writer->header.features); i++)
		encode_u64(out, writer->header.features[i]);
	return outfile_overwrite_start(&writer->file, out->bytes->data, out->bytes->len, error);
}

static bool put_all(struct writer *writer, const struct progress *progress, GError **error)
{
	const struct timespec saved = recording_source(writer->recording)->saved;

	encode_zeros(&writer->out, FILE_HEADER_SIZE);
	put_attrs(writer);
	if (!put_events(writer, progress, error))
		return false;
	put_features(writer);
	if (!flush(writer, error) || !put_header(writer, error))
		return false;
	/* A recording's date tells which files on disk have changed since. */
	if (saved.tv_sec)
		futimens(writer->file.fd, (struct timespec[]){ { .tv_nsec = UTIME_OMIT }, saved });
	return outfile_commit(&writer->file, error);
}

bool recording_write(const struct recording *recording, const char *path,
		     enum existing_file existing, const struct progress *progress, GError **error)
{
	if (!recording_attr_count(recording))
		return fail(error, ERROR_INPUT, _("there is nothing to save yet"));

	g_autoptr(GByteArray) bytes = g_byte_array_new();
	struct writer writer = {
		.recording = recording,
		.out = { bytes, recording_attr(recording, 0)->swapped },
		.build_ids = build_id_finder_new(recording),
	};

	attr_map_init(&writer.attrs);
	for (unsigned i = 0; i < recording_attr_count(recording); i++)
		attr_map_add(&writer.attrs, recording_attr(recording, i));

	const bool saved = outfile_open(&writer.file, path, existing, error) &&
			   put_all(&writer, progress, error);

	outfile_clear(&writer.file);
	attr_map_clear(&writer.attrs);
	build_id_finder_free(writer.build_ids);
	return saved;
}
