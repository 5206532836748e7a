#include "config.h"

#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/i18n.h"
#include "base/table.h"
#include "base/text.h"
#include "perfdata/bounds.h"
#include "perfdata/outbox.h"

enum {
	EVENTS_PER_SEND = 8192,
	WARNINGS_MAX = 20,
};

struct kept {
	void *object;
	GDestroyNotify free_object;
};

struct outbox {
	/* The reading thread's. */
	struct delivery gathering;
	GHashTable *attrs;
	GArray *kept;
	struct table *block; /* the latest */
	event_id events_sent;
	uint64_t clock;
	unsigned warning_count;
	bool first_time_only;

	GMutex lock;
	struct delivery sent;
	bool has_sent;

	struct delivery taken;
	atomic_bool stop;
	int wakeup_fd;
	int stop_fd;
};

static void delivery_init(struct delivery *delivery)
{
	delivery->blocks = g_ptr_array_new();
	delivery->clocks = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	delivery->attrs = g_ptr_array_new();
	delivery->notes = g_array_new(FALSE, FALSE, sizeof(struct note));
	delivery->warnings = g_ptr_array_new();
}

static void delivery_empty(struct delivery *delivery)
{
	g_ptr_array_set_size(delivery->blocks, 0);
	g_array_set_size(delivery->clocks, 0);
	g_ptr_array_set_size(delivery->attrs, 0);
	g_array_set_size(delivery->notes, 0);
	g_ptr_array_set_size(delivery->warnings, 0);
}

static void delivery_clear(struct delivery *delivery)
{
	g_ptr_array_unref(delivery->blocks);
	g_array_unref(delivery->clocks);
	g_ptr_array_unref(delivery->attrs);
	g_array_unref(delivery->notes);
	g_ptr_array_unref(delivery->warnings);
}

static void release_kept(void *element)
{
	const struct kept *kept = element;

	kept->free_object(kept->object);
}

struct outbox *outbox_new(bool first_time_only)
{
	struct outbox *outbox = g_new0(struct outbox, 1);

	delivery_init(&outbox->gathering);
	delivery_init(&outbox->sent);
	delivery_init(&outbox->taken);
	outbox->attrs =
		g_hash_table_new_full(attr_hash, attr_equal, (GDestroyNotify)attr_free, NULL);
	outbox->kept = g_array_new(FALSE, FALSE, sizeof(struct kept));
	g_array_set_clear_func(outbox->kept, release_kept);
	outbox->first_time_only = first_time_only;
	outbox->wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	outbox->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	g_mutex_init(&outbox->lock);
	return outbox;
}

void outbox_free(struct outbox *outbox)
{
	g_clear_error(&outbox->gathering.state.error);
	delivery_clear(&outbox->gathering);
	delivery_clear(&outbox->sent);
	delivery_clear(&outbox->taken);
	g_hash_table_unref(outbox->attrs);
	g_array_unref(outbox->kept);
	close(outbox->wakeup_fd);
	close(outbox->stop_fd);
	g_mutex_clear(&outbox->lock);
	g_free(outbox);
}

struct reading_state *outbox_state(struct outbox *outbox)
{
	return &outbox->gathering.state;
}

static void note_first_time(struct outbox *outbox, const struct timed_entry *entries,
			    unsigned count)
{
	struct reading_state *state = outbox_state(outbox);

	for (unsigned i = 0; i < count && !state->first_timed; i++) {
		state->first_time = entries[i].time;
		state->first_timed = entries[i].time ? state->events + i + 1 : 0;
	}
	if (state->first_timed && outbox->first_time_only)
		outbox_stop(outbox);
}

static void free_block(void *block)
{
	table_clear(block);
	g_free(block);
}

/* A block never moves, so the taker reads its entries where they are, while more are added. */
static void start_block(struct outbox *outbox)
{
	outbox->block = outbox_keep(outbox, g_new0(struct table, 1), free_block);
	table_reserve(outbox->block, EVENTS_PER_BLOCK * sizeof(struct entry));
	g_ptr_array_add(outbox->gathering.blocks, outbox->block->entries);
}

/* Adds the entries up to the next clock, and gives their number. */
static unsigned add_span(struct outbox *outbox, const struct timed_entry *entries, unsigned most)
{
	struct reading_state *state = outbox_state(outbox);
	const unsigned count = MIN(most, EVENTS_PER_CLOCK - state->events % EVENTS_PER_CLOCK);
	uint64_t clock = outbox->clock;

	if (state->events % EVENTS_PER_BLOCK == 0)
		start_block(outbox);
	if (state->events % EVENTS_PER_CLOCK == 0)
		g_array_append_val(outbox->gathering.clocks, outbox->clock);

	struct entry *out = table_extend(outbox->block, sizeof *out, count);

	for (unsigned i = 0; i < count; i++) {
		clock = MAX(clock, entries[i].time);
		out[i] = entries[i].entry;
	}
	outbox->clock = clock;
	state->events += count;
	return count;
}

void outbox_add_events(const struct timed_entry *entries, unsigned count, void *data)
{
	struct outbox *outbox = data;

	note_first_time(outbox, entries, count);
	for (unsigned done = 0; done < count;)
		done += add_span(outbox, entries + done, count - done);
	if (outbox_state(outbox)->events - outbox->events_sent >= EVENTS_PER_SEND)
		outbox_send(outbox);
}

void outbox_add_note(struct outbox *outbox, struct note note)
{
	g_array_append_val(outbox->gathering.notes, note);
}

void outbox_warn(struct outbox *outbox, const char *file, const char *format, ...)
{
	va_list arguments;

	if (outbox->warning_count++ >= WARNINGS_MAX)
		return;
	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *line = g_strdup_printf(outbox->warning_count < WARNINGS_MAX
							? "%s: %s"
							: _("%s: %s; further damage is not listed"),
						file, message);

	g_ptr_array_add(outbox->gathering.warnings, outbox_keep(outbox, text_escape(line), g_free));
}

const struct attr *outbox_add_attr(struct outbox *outbox, struct attr *attr, GError **error)
{
	const struct attr *known = g_hash_table_lookup(outbox->attrs, attr);

	if (known || !bounds_allow_attrs(g_hash_table_size(outbox->attrs) + 1, error)) {
		attr_free(attr);
		return known;
	}
	attr->index = g_hash_table_size(outbox->attrs);
	g_hash_table_add(outbox->attrs, attr);
	g_ptr_array_add(outbox->gathering.attrs, attr);
	return attr;
}

void *outbox_keep(struct outbox *outbox, void *object, GDestroyNotify free_object)
{
	const struct kept kept = { object, free_object };

	g_array_append_val(outbox->kept, kept);
	return object;
}

static void append_array(GArray *to, const GArray *from)
{
	g_array_append_vals(to, from->data, from->len);
}

void outbox_send(struct outbox *outbox)
{
	struct delivery *from = &outbox->gathering;
	struct delivery *to = &outbox->sent;

	g_mutex_lock(&outbox->lock);
	g_ptr_array_extend(to->blocks, from->blocks, NULL, NULL);
	append_array(to->clocks, from->clocks);
	append_array(to->notes, from->notes);
	g_ptr_array_extend(to->attrs, from->attrs, NULL, NULL);
	g_ptr_array_extend(to->warnings, from->warnings, NULL, NULL);
	to->state = from->state;
	if (!outbox->has_sent)
		eventfd_write(outbox->wakeup_fd, 1);
	outbox->has_sent = true;
	g_mutex_unlock(&outbox->lock);
	outbox->events_sent = from->state.events;
	delivery_empty(from);
}

bool outbox_should_stop(const struct outbox *outbox)
{
	return atomic_load_explicit(&outbox->stop, memory_order_relaxed);
}

int outbox_stop_fd(const struct outbox *outbox)
{
	return outbox->stop_fd;
}

int outbox_wakeup_fd(const struct outbox *outbox)
{
	return outbox->wakeup_fd;
}

void outbox_stop(struct outbox *outbox)
{
	if (!atomic_exchange(&outbox->stop, true))
		eventfd_write(outbox->stop_fd, 1);
}

const struct delivery *outbox_take(struct outbox *outbox)
{
	g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&outbox->lock);
	eventfd_t ignored;

	if (!outbox->has_sent)
		return NULL;
	eventfd_read(outbox->wakeup_fd, &ignored);
	outbox->has_sent = false;

	struct delivery spare = outbox->taken;

	delivery_empty(&spare);
	outbox->taken = outbox->sent;
	outbox->sent = spare;
	return &outbox->taken;
}
