#include "config.h"

#include <inttypes.h>
#include <poll.h>

#include "base/i18n.h"
#include "base/text.h"
#include "base/thread.h"
#include "perfdata/reader.h"
#include "perfdata/recording.h"

enum {
	DAMAGED_NOTES_MAX = 20,
	DEFERRED_WITHIN_EVENTS = 4096,
};

struct recording {
	char *name;
	GPtrArray *inputs; /* the thread's, until the state is complete */
	struct outbox *outbox;
	GThread *thread;

	GPtrArray *blocks; /* of struct entry; event 1 comes first */
	GArray *clocks;
	GPtrArray *attrs;
	GPtrArray *warnings;
	struct recording_info info;
	struct reading_state state;
	bool has_changed;
};

static void *read_in_background(void *data)
{
	const struct recording *recording = data;

	reader_run(recording->inputs, recording->outbox);
	return NULL;
}

static struct recording *start_reading(GPtrArray *inputs)
{
	struct recording *recording = g_new0(struct recording, 1);
	const struct input *first = inputs->pdata[0];
	const unsigned others = inputs->len - 1;

	recording->name = others ? g_strdup_printf(ngettext("%s and %u other file",
							    "%s and %u other files", others),
						   first->name, others)
				 : g_strdup(first->name);
	recording->inputs = inputs;
	recording->outbox = outbox_new(false);
	recording->blocks = g_ptr_array_new();
	recording->clocks = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	recording->attrs = g_ptr_array_new();
	recording->warnings = g_ptr_array_new_with_free_func(g_free);
	info_init(&recording->info);

	struct recording_source *source = &recording->state.source;

	*source = (struct recording_source){ .name = recording->name, .form = "file" };
	for (unsigned i = 0; i < inputs->len; i++)
		source->bytes_total += ((const struct input *)inputs->pdata[i])->size;
	outbox_state(recording->outbox)->source = *source;
	recording->thread = start_deaf_thread("reader", read_in_background, recording);
	return recording;
}

static GPtrArray *list_of(struct input *input)
{
	GPtrArray *inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);

	if (input)
		g_ptr_array_add(inputs, input);
	return inputs;
}

struct recording *recording_open(const char *const *paths, GError **error)
{
	g_autoptr(GPtrArray) inputs = list_of(NULL);

	for (; *paths; paths++) {
		struct input *input = input_open(*paths, error);

		if (!input)
			return NULL;
		if (g_ptr_array_find_with_equal_func(inputs, input, input_is_same, NULL))
			input_free(input);
		else
			g_ptr_array_add(inputs, input);
	}
	return start_reading(g_steal_pointer(&inputs));
}

struct recording *recording_open_stream(int fd, const char *name)
{
	return start_reading(list_of(input_from_stream(fd, name)));
}

struct recording *recording_open_bytes(const void *bytes, size_t size, const char *name)
{
	return start_reading(list_of(input_from_bytes(bytes, size, name)));
}

void recording_free(struct recording *recording)
{
	if (!recording)
		return;
	outbox_stop(recording->outbox);
	g_thread_join(recording->thread);
	outbox_free(recording->outbox);
	g_ptr_array_unref(recording->inputs);
	g_ptr_array_unref(recording->blocks);
	g_array_unref(recording->clocks);
	g_ptr_array_unref(recording->attrs);
	g_ptr_array_unref(recording->warnings);
	info_clear(&recording->info);
	g_free(recording->name);
	g_free(recording);
}

int recording_wakeup_fd(const struct recording *recording)
{
	return outbox_wakeup_fd(recording->outbox);
}

void recording_wait(const struct recording *recording, int timeout_ms)
{
	struct pollfd wakeup = { recording_wakeup_fd(recording), POLLIN, 0 };

	poll(&wakeup, 1, timeout_ms);
}

static void take_note(struct recording *recording, const struct note *note)
{
	if (note->feature ? info_add_feature(&recording->info, recording->attrs, note->feature,
					     note->bytes)
			  : info_add_record(&recording->info, recording->attrs, note->bytes))
		return;
	if (recording->warnings->len >= DAMAGED_NOTES_MAX)
		return;

	g_autofree char *message = g_strdup_printf(
		_("%s: the feature section at byte %" PRIu64 " is damaged, and is left out"),
		note->file, note->offset);

	g_ptr_array_add(recording->warnings, text_escape(message));
}

static bool notice_change(struct recording *recording)
{
	if (recording->has_changed || !recording->state.complete)
		return false;
	for (unsigned i = 0; i < recording->inputs->len; i++)
		recording->has_changed |= input_has_changed(recording->inputs->pdata[i]);
	if (!recording->has_changed)
		return false;

	g_autofree char *message = g_strdup_printf(
		_("%s: the file was cut or written over while it was open, so events may read as "
		  "blank or wrong; open it again"),
		recording->name);

	g_ptr_array_add(recording->warnings, text_escape(message));
	return true;
}

bool recording_advance(struct recording *recording)
{
	const struct delivery *delivery = outbox_take(recording->outbox);

	if (!delivery)
		return notice_change(recording);

	g_ptr_array_extend(recording->attrs, delivery->attrs, NULL, NULL);
	for (unsigned i = 0; i < delivery->notes->len; i++)
		take_note(recording, &g_array_index(delivery->notes, struct note, i));
	for (unsigned i = 0; i < delivery->warnings->len; i++)
		g_ptr_array_add(recording->warnings, g_strdup(delivery->warnings->pdata[i]));
	g_ptr_array_extend(recording->blocks, delivery->blocks, NULL, NULL);
	g_array_append_vals(recording->clocks, delivery->clocks->data, delivery->clocks->len);
	recording->state = delivery->state;
	return true;
}

bool recording_is_complete(const struct recording *recording)
{
	return recording->state.complete;
}

const GError *recording_error(const struct recording *recording)
{
	return recording->state.complete ? recording->state.error : NULL;
}

const GPtrArray *recording_warnings(const struct recording *recording)
{
	return recording->warnings;
}

const struct recording_source *recording_source(const struct recording *recording)
{
	return &recording->state.source;
}

const struct recording_info *recording_info(const struct recording *recording)
{
	return &recording->info;
}

unsigned recording_attr_count(const struct recording *recording)
{
	return recording->attrs->len;
}

const struct attr *recording_attr(const struct recording *recording, unsigned index)
{
	return recording->attrs->pdata[index];
}

bool recording_samples(const struct recording *recording, uint64_t fields)
{
	for (unsigned i = 0; i < recording_attr_count(recording); i++)
		if (attr_samples(recording_attr(recording, i), fields))
			return true;
	return false;
}

event_id recording_count(const struct recording *recording)
{
	return recording->state.events;
}

uint64_t recording_type_count(const struct recording *recording, uint32_t type)
{
	return type < G_N_ELEMENTS(recording->state.type_counts)
		       ? recording->state.type_counts[type]
		       : 0;
}

static struct entry entry_of(const struct recording *recording, event_id event)
{
	const struct entry *block = recording->blocks->pdata[(event - 1) / EVENTS_PER_BLOCK];

	return block[(event - 1) % EVENTS_PER_BLOCK];
}

void recording_prefetch(const struct recording *recording, event_id event)
{
	if (event > recording->state.events)
		return;

	const uint8_t *bytes = entry_bytes(entry_of(recording, event));

	__builtin_prefetch(bytes);
	__builtin_prefetch(bytes + 64);
}

struct cursor recording_bytes(const struct recording *recording, event_id event)
{
	const struct entry entry = entry_of(recording, event);
	const bool swapped = recording_attr(recording, entry.attr)->swapped;
	struct cursor header = cursor_over(entry_bytes(entry), RECORD_HEADER_SIZE, swapped);

	return cursor_over(entry_bytes(entry), record_parse_header(&header).size, swapped);
}

void recording_read(const struct recording *recording, event_id event, struct record *out)
{
	const struct entry entry = entry_of(recording, event);

	record_parse(entry_bytes(entry), recording_attr(recording, entry.attr), out);
	out->closing = entry.closing;
}

__attribute__((flatten)) void recording_read_many(const struct recording *recording, event_id first,
						  unsigned count, struct record *out)
{
	for (unsigned i = 0; i < count; i++) {
		recording_prefetch(recording, first + i + count);
		recording_read(recording, first + i, &out[i]);
	}
}

struct cursor recording_deferred_chain(const struct recording *recording, event_id event,
				       int32_t tid, uint64_t cookie)
{
	const event_id last = MIN(recording_count(recording), event + DEFERRED_WITHIN_EVENTS);
	struct record record;

	while (recording_type_count(recording, RECORD_DEFERRED_CHAIN) && event++ < last) {
		recording_read(recording, event, &record);
		if (record.type != RECORD_DEFERRED_CHAIN || record.tid != tid)
			continue;
		if (record.deferred.cookie == cookie)
			return record.deferred.chain;
		break;
	}
	return cursor_over("", 0, false);
}

uint64_t recording_clock(const struct recording *recording, event_id event)
{
	if (!event)
		return 0;

	const unsigned block = (event - 1) / EVENTS_PER_CLOCK;
	uint64_t clock = g_array_index(recording->clocks, uint64_t, block);

	for (event_id earlier = block * EVENTS_PER_CLOCK + 1; earlier <= event; earlier++) {
		struct record record;

		recording_read(recording, earlier, &record);
		clock = MAX(clock, record.time);
	}
	return clock;
}

event_id recording_event_at(const struct recording *recording, uint64_t time)
{
	event_id low = 0;
	event_id high = recording_count(recording);

	while (low < high) {
		const event_id middle = high - (high - low) / 2;

		if (recording_clock(recording, middle) <= time)
			low = middle;
		else
			high = middle - 1;
	}
	return low;
}

event_id recording_first_timed(const struct recording *recording)
{
	return recording->state.first_timed;
}
