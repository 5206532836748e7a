/* What the reading thread has found, until the recording takes it. */
#pragma once

#include "perfdata/recording.h"
#include "perfdata/sorter.h"

enum {
	EVENTS_PER_CLOCK = 32,
	EVENTS_PER_BLOCK = 1 << 20,
};

/* A feature section, or a whole tool record, for info.h. */
struct note {
	uint64_t feature; /* 0 for a record */
	struct cursor bytes;
	const char *file;
	uint64_t offset;
};

/* The latest of each counts. */
struct reading_state {
	struct recording_source source;
	uint64_t type_counts[RECORD_ATTR];
	event_id events; /* in order so far */
	event_id first_timed;
	uint64_t first_time;
	bool complete;
	GError *error; /* the outbox keeps it */
};

struct delivery {
	GPtrArray *blocks; /* of EVENTS_PER_BLOCK entries each, which the outbox keeps and fills */
	GArray *clocks;    /* of uint64_t: the clock before every EVENTS_PER_CLOCK'th event */
	GPtrArray *attrs;  /* the outbox keeps them */
	GArray *notes;     /* of struct note */
	GPtrArray *warnings; /* likewise */
	struct reading_state state;
};

struct outbox;

/* With @first_time_only, reading is to stop as soon as an event has a time. */
struct outbox *outbox_new(bool first_time_only);
void outbox_free(struct outbox *outbox);

/* For the reading thread. Nothing is seen before outbox_send(), which large batches imply. */

struct reading_state *outbox_state(struct outbox *outbox);
sorter_sink outbox_add_events;
void outbox_add_note(struct outbox *outbox, struct note note);
void outbox_warn(struct outbox *outbox, const char *file, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Takes over @attr, and gives the one to use: an equal one of an earlier file, or itself. */
const struct attr *outbox_add_attr(struct outbox *outbox, struct attr *attr, GError **error);

/* Keeps @object, which events or notes point into, until the outbox is freed. */
void *outbox_keep(struct outbox *outbox, void *object, GDestroyNotify free_object);

void outbox_send(struct outbox *outbox);
bool outbox_should_stop(const struct outbox *outbox);

/* Polls readable once reading should stop. */
int outbox_stop_fd(const struct outbox *outbox);

/* For the taker. */

int outbox_wakeup_fd(const struct outbox *outbox);
void outbox_stop(struct outbox *outbox);

/* What was sent since the last call, valid until the next; NULL if nothing was. */
const struct delivery *outbox_take(struct outbox *outbox);
