#include "config.h"

#include <inttypes.h>

#include "base/i18n.h"
#include "perfdata/attr_map.h"
#include "perfdata/bounds.h"
#include "perfdata/inflater.h"
#include "perfdata/scanner.h"

enum {
	AUXTRACE_SIZE = 48,
	TRACING_DATA_SIZE = 16,
	/*
	 * Old ChromeOS pipes give each feature a record type of its own, this far above its number.
	 */
	CHROMEOS_FEATURE_SHIFT = 66,
	LONGEST_CHATTER = 512,
	RECORDS_PER_PAUSE = 16384,
	PREFETCH_DISTANCE = 2048,
};

struct scanner {
	struct outbox *outbox;
	struct reading_state *state;
	struct scanner_options options;
	const struct input *input;
	uint64_t given_before; /* the size of the inputs before it */
	struct attr_map attrs;
	struct sorter *sorter;
	struct inflater *inflater;
	uint64_t offset;     /* of the record in hand, or of the compressed one around it */
	size_t payload_size; /* of the last compressed record */
	uint64_t reported_offset;
	uint64_t records;
	bool seen_time;
	bool chromeos_features;
	bool warned_of_id;
	bool stopped;
};

/* A record that is known to lie whole in memory. */
struct framed {
	struct record_header header;
	struct cursor whole;
	struct cursor body;
	struct cursor payload; /* follows some tool records, outside their size */
};

struct scanner *scanner_new(struct outbox *outbox, struct scanner_options options)
{
	struct scanner *scanner = g_new0(struct scanner, 1);

	scanner->outbox = outbox;
	scanner->state = outbox_state(outbox);
	scanner->options = options;
	scanner->sorter = sorter_new(outbox_add_events, outbox);
	scanner->inflater = outbox_keep(outbox, inflater_new(), (GDestroyNotify)inflater_free);
	attr_map_init(&scanner->attrs);
	return scanner;
}

void scanner_free(struct scanner *scanner)
{
	inflater_restart(scanner->inflater);
	sorter_free(scanner->sorter);
	attr_map_clear(&scanner->attrs);
	g_free(scanner);
}

bool scanner_add_attr(struct scanner *scanner, struct cursor attr, struct cursor ids,
		      GError **error)
{
	struct attr *parsed = attr_parse(attr);

	while (cursor_left(&ids) >= sizeof(uint64_t)) {
		const uint64_t id = cursor_u64(&ids);

		g_array_append_val(parsed->ids, id);
	}

	const struct attr *kept = outbox_add_attr(scanner->outbox, parsed, error);

	if (kept)
		attr_map_add(&scanner->attrs, kept);
	return kept;
}

void scanner_begin(struct scanner *scanner, const struct input *input, uint64_t offset)
{
	if (scanner->input && scanner->input != input)
		scanner->given_before += scanner->input->given;
	scanner->input = input;
	scanner->offset = scanner->reported_offset = offset;
	scanner->stopped = false;
	inflater_restart(scanner->inflater);
}

/* @format has one conversion, for the offset. */
#define warn_at(scanner, format)                                                                   \
	outbox_warn((scanner)->outbox, (scanner)->input->name, format, (scanner)->offset)

static bool stop_at_damage(struct scanner *scanner)
{
	warn_at(scanner, _("the record at byte %" PRIu64 " is damaged; reading stops there"));
	return false;
}

static const struct attr *attr_of(struct scanner *scanner, const struct framed *record)
{
	const struct attr *attr = attr_map_find(&scanner->attrs, record->header.type, record->body);

	if (G_LIKELY(attr))
		return attr;
	if (record->header.type == PERF_RECORD_SAMPLE && !scanner->warned_of_id) {
		scanner->warned_of_id = true;
		warn_at(scanner,
			_("the sample at byte %" PRIu64 " belongs to no declared perf event; "
			  "such samples are counted with the first"));
	}
	return scanner->attrs.first;
}

static inline void take_event(struct scanner *scanner, const struct framed *record)
{
	const uint32_t type = record->header.type;

	if (G_UNLIKELY(!scanner->attrs.first)) {
		warn_at(scanner, _("the record at byte %" PRIu64 " precedes the description of its "
				   "perf event, and is skipped"));
		return;
	}

	const struct attr *attr = attr_of(scanner, record);
	const size_t least =
		type == PERF_RECORD_SAMPLE ? attr->sample_head_size : record_minimum_size(type);

	if (G_UNLIKELY(cursor_left(&record->body) < least)) {
		warn_at(scanner, _("the record at byte %" PRIu64 " is too short, and is skipped"));
		return;
	}

	struct timed_entry event = {
		.time = record_peek_time(type, record->body, attr),
		.entry = { .address = (uintptr_t)record->whole.at, .attr = attr->index },
	};

	scanner->state->type_counts[type == RECORD_FORK_USER ? PERF_RECORD_FORK : type]++;
	if (G_LIKELY(event.time && attr->raw.sample_id_all)) {
		scanner->seen_time = true;
		sorter_add(scanner->sorter, event.time, event.entry);
	} else {
		event.entry.closing = scanner->seen_time;
		outbox_add_events(&event, 1, scanner->outbox);
	}
}

static bool take_note(struct scanner *scanner, uint64_t feature, struct cursor bytes)
{
	if (feature == FEATURE_COMPRESSED)
		scanner->options.compressed = true;
	outbox_add_note(scanner->outbox,
			(struct note){ feature, bytes, scanner->input->name, scanner->offset });
	return true;
}

static bool take_attr(struct scanner *scanner, struct cursor body, GError **error)
{
	struct cursor size_field = cursor_slice(body, 4, 4);
	const uint32_t size = cursor_u32(&size_field);
	const struct cursor attr = cursor_take(&body, size ? size : PERF_ATTR_SIZE_VER0);

	scanner->chromeos_features = false;
	return attr.overrun ? stop_at_damage(scanner)
			    : scanner_add_attr(scanner, attr, body, error);
}

/* simpleperf adds ids for CPUs that came online: pairs of an attr's index and an id. */
static bool take_more_ids(struct scanner *scanner, struct cursor body)
{
	for (uint64_t left = cursor_u64(&body); left && !body.overrun; left--) {
		const uint64_t index = cursor_u64(&body);
		const uint64_t id = cursor_u64(&body);

		if (!body.overrun && index < scanner->attrs.attrs->len)
			attr_map_add_id(&scanner->attrs, scanner->attrs.attrs->pdata[index], id);
	}
	return true;
}

static bool scan(struct scanner *scanner, struct cursor *bytes, bool inflated, GError **error);

/* At most this much input has made all the records so far. */
static uint64_t bytes_given(const struct scanner *scanner)
{
	return scanner->given_before +
	       MIN(scanner->input->given, scanner->offset + scanner->payload_size);
}

static bool take_compressed(struct scanner *scanner, struct cursor payload, GError **error)
{
	scanner->payload_size = cursor_left(&payload);
	scanner->options.compressed = scanner->state->source.compressed = true;
	for (bool more = true; more;) {
		struct cursor *bytes = NULL;

		switch (inflater_step(scanner->inflater, &payload, bytes_given(scanner), &bytes,
				      error)) {
		case INFLATE_FAILED:
			return false;
		case INFLATE_DAMAGED:
			return stop_at_damage(scanner);
		case INFLATE_DONE:
			more = false;
			break;
		case INFLATE_MORE:
			break;
		}
		if (!scan(scanner, bytes, true, error))
			return false;
	}
	return true;
}

/* perf's tracing data follows its record, and simpleperf's lies inside. */
static bool has_tracing_payload(struct record_header header)
{
	return header.type == RECORD_TRACING_DATA && header.size <= TRACING_DATA_SIZE;
}

static bool take_tool_record(struct scanner *scanner, struct framed record, bool inflated,
			     GError **error)
{
	const uint32_t type = record.header.type;

	if (type == RECORD_ID_INDEX && !scanner->attrs.first)
		scanner->chromeos_features = true;
	if (scanner->chromeos_features && type >= RECORD_ID_INDEX && type <= RECORD_FEATURE)
		return take_note(scanner, type - CHROMEOS_FEATURE_SHIFT, record.body);

	switch (type) {
	case RECORD_ATTR:
		return take_attr(scanner, record.body, error);
	case RECORD_TRACING_DATA:
	case RECORD_SIMPLEPERF_TRACING_DATA:
		cursor_skip(&record.body, 4); /* its size */
		return take_note(scanner, FEATURE_TRACING_DATA,
				 has_tracing_payload(record.header) ? record.payload : record.body);
	case RECORD_BUILD_ID:
	case RECORD_EVENT_UPDATE:
		return take_note(scanner, 0, record.whole);
	case RECORD_FEATURE: {
		const uint64_t feature = cursor_u64(&record.body);

		return !feature || take_note(scanner, feature, record.body);
	}
	case RECORD_FINISHED_ROUND:
		if (!scanner->options.ignore_rounds)
			sorter_end_round(scanner->sorter);
		return true;
	case RECORD_COMPRESSED2: {
		const uint64_t size = cursor_u64(&record.body);

		record.body = cursor_take(&record.body, size);
	}
		G_GNUC_FALLTHROUGH;
	case RECORD_COMPRESSED:
		if (inflated || record.body.overrun)
			return stop_at_damage(scanner);
		return take_compressed(scanner, record.body, error);
	case RECORD_SIMPLEPERF_EVENT_ID:
		return take_more_ids(scanner, record.body);
	default:
		return true;
	}
}

enum framing {
	FRAME_WHOLE,
	FRAME_PARTIAL,
	FRAME_DAMAGED,
};

/* Vendors use large type numbers, but so do stray bytes: a real record leads to another. */
static bool leads_to_record(struct cursor rest)
{
	const struct record_header next = record_parse_header(&rest);

	return rest.overrun || (next.type && next.size >= RECORD_HEADER_SIZE &&
				(next.type <= UINT16_MAX || next.type == INT32_MAX));
}

/* With 2>&1, perf's closing lines land among the records of its pipe. */
static bool is_chatter(struct cursor rest)
{
	return span_is(cursor_text(&rest, strlen("[ perf r")), "[ perf r");
}

static enum framing frame_chatter(struct cursor rest, struct framed *out)
{
	const uint8_t *newline = memchr(rest.at, '\n', MIN(cursor_left(&rest), LONGEST_CHATTER));

	if (!newline)
		return cursor_left(&rest) < LONGEST_CHATTER ? FRAME_PARTIAL : FRAME_DAMAGED;
	out->whole = out->body = cursor_take(&rest, newline + 1 - rest.at);
	out->payload = cursor_take(&rest, 0);
	return FRAME_WHOLE;
}

static enum framing frame_tool_record(struct cursor rest, struct framed *out)
{
	const struct record_header header = out->header;
	const bool is_large =
		header.type >= RECORD_SIMPLEPERF_FIRST && header.type <= RECORD_SIMPLEPERF_LAST;
	const uint32_t size = header.size + (is_large ? (uint32_t)header.misc << 16 : 0);
	uint64_t payload_size = 0;

	if (size < RECORD_HEADER_SIZE || (header.type > UINT16_MAX && size % 4))
		return FRAME_DAMAGED;
	out->whole = cursor_take(&rest, size);
	out->body = cursor_slice(out->whole, RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE);

	struct cursor fields = out->body;

	if (has_tracing_payload(header))
		payload_size = cursor_u32(&fields);
	else if (header.type == RECORD_AUXTRACE && size == AUXTRACE_SIZE)
		payload_size = cursor_u64(&fields);
	out->payload = cursor_take(&rest, payload_size);
	if (rest.overrun)
		return FRAME_PARTIAL;
	return header.type <= UINT16_MAX || leads_to_record(rest) ? FRAME_WHOLE : FRAME_DAMAGED;
}

static inline enum framing frame(struct cursor rest, struct framed *out)
{
	struct cursor fields = rest;

	out->header = record_parse_header(&fields);
	if (G_UNLIKELY(fields.overrun))
		return FRAME_PARTIAL;
	if (G_UNLIKELY(out->header.type >= RECORD_ATTR))
		return is_chatter(rest) ? frame_chatter(rest, out) : frame_tool_record(rest, out);
	if (G_UNLIKELY(!out->header.type || out->header.size < RECORD_HEADER_SIZE))
		return FRAME_DAMAGED;
	out->whole = cursor_take(&rest, out->header.size);
	out->body = cursor_take(&fields, out->header.size - RECORD_HEADER_SIZE);
	out->payload = cursor_take(&rest, 0);
	return rest.overrun ? FRAME_PARTIAL : FRAME_WHOLE;
}

static void count_bytes_read(struct scanner *scanner)
{
	scanner->state->source.bytes_read += scanner->offset - scanner->reported_offset;
	scanner->reported_offset = scanner->offset;
}

/* Now and then: shows progress even while nothing can be released, and checks whether to go on. */
static bool pause_scanning(struct scanner *scanner, GError **error)
{
	uint64_t events = 0;

	for (size_t type = 0; type < G_N_ELEMENTS(scanner->state->type_counts); type++)
		events += scanner->state->type_counts[type];
	if (!bounds_allow_events(events, error) ||
	    !bounds_allow_density(scanner->records, bytes_given(scanner), error))
		return false;
	count_bytes_read(scanner);
	outbox_send(scanner->outbox);
	return !outbox_should_stop(scanner->outbox);
}

static inline bool is_event(const struct scanner *scanner, const struct framed *record)
{
	return record->header.type < RECORD_ATTR ||
	       (record->header.type == RECORD_FORK_USER && !scanner->options.compressed &&
		!inflater_recognizes(record->body));
}

static bool scan(struct scanner *scanner, struct cursor *bytes, bool inflated, GError **error)
{
	for (struct cursor rest = *bytes;;) {
		struct framed record;
		const enum framing framing = frame(rest, &record);

		if (G_UNLIKELY(framing != FRAME_WHOLE)) {
			*bytes = rest;
			return framing == FRAME_PARTIAL || stop_at_damage(scanner);
		}
		__builtin_prefetch(rest.at + MIN(PREFETCH_DISTANCE, cursor_left(&rest)));
		if (G_LIKELY(is_event(scanner, &record)))
			take_event(scanner, &record);
		else if (!take_tool_record(scanner, record, inflated, error))
			return false;

		const size_t size = record.payload.end - rest.at;

		rest.at += size;
		scanner->offset += inflated ? 0 : size;
		if (G_UNLIKELY(++scanner->records % RECORDS_PER_PAUSE == 0) &&
		    !pause_scanning(scanner, error))
			return false;
	}
}

bool scanner_feed(struct scanner *scanner, struct cursor *bytes, GError **error)
{
	bytes->swapped = scanner->options.swapped;
	scanner->stopped = !scan(scanner, bytes, false, error) || !pause_scanning(scanner, error);
	return !scanner->stopped;
}

void scanner_end(struct scanner *scanner, size_t left, bool whole)
{
	if (scanner->stopped) {
		scanner->state->source.cut_short = true;
	} else if (left || !whole || inflater_left(scanner->inflater)) {
		scanner->state->source.cut_short = true;
		warn_at(scanner, _("the recording is cut short: its last whole record ends at byte "
				   "%" PRIu64));
	}
}

void scanner_finish(struct scanner *scanner)
{
	if (!outbox_should_stop(scanner->outbox))
		sorter_release_all(scanner->sorter);
}
