/*
 * A recording as numbered events, in the order that perf applies them.
 *
 * A thread reads the input and never waits for the caller, who takes what is ready with
 * recording_advance(). Nothing else changes a recording, so it needs no locks, and a file, a pipe
 * and a live capture are one case. Events and their numbers never change once they are taken.
 */
#pragma once

#include <time.h>

#include "perfdata/info.h"

typedef uint32_t event_id; /* from 1; 0 is "none", or the moment before the first event */

/* How many of @events, which are in order, lie before @event. */
static inline uint32_t events_before(const event_id *events, uint32_t count, event_id event)
{
	uint32_t low = 0;

	while (low < count) {
		const uint32_t middle = low + (count - low) / 2;

		if (events[middle] < event)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

struct recording;

/* Files, directories, or "-" for standard input. Several are read as one sequence. */
struct recording *recording_open(const char *const *paths, GError **error);

/*
 * Reads a live capture from @fd, which it closes; stops early, with a warning, to spare the disk.
 */
struct recording *recording_open_stream(int fd, const char *name);

/* @bytes must outlive the recording. */
struct recording *recording_open_bytes(const void *bytes, size_t size, const char *name);

void recording_free(struct recording *recording);

/* Polls readable while recording_advance() has something to take. */
int recording_wakeup_fd(const struct recording *recording);

/*
 * Takes all that is ready, without waiting. False if nothing was. Once the recording is complete,
 * this notices a file that has been cut or written over, and adds a warning.
 */
bool recording_advance(struct recording *recording);

/* Waits until recording_advance() has something to take, or @timeout_ms has passed. */
void recording_wait(const struct recording *recording, int timeout_ms);

/* Whether the input has ended and all of it is taken. */
bool recording_is_complete(const struct recording *recording);

/* Why the input cannot be read, or NULL. Set when the recording becomes complete. */
const GError *recording_error(const struct recording *recording);

/* Damage, as translated and escaped messages that name the byte offset. Only grows. */
const GPtrArray *recording_warnings(const struct recording *recording);

struct recording_source {
	const char *name;
	const char *form;      /* "file", "pipe" or "directory" */
	bool compressed;       /* by perf record -z, or by a wrapper */
	bool cut_short;        /* the recorder was killed, or the copy is incomplete */
	uint64_t bytes_read;   /* so far */
	uint64_t bytes_total;  /* 0 for a stream */
	struct timespec saved; /* the file's last change; 0 for a stream */
};

const struct recording_source *recording_source(const struct recording *recording);
const struct recording_info *recording_info(const struct recording *recording);

unsigned recording_attr_count(const struct recording *recording);
const struct attr *recording_attr(const struct recording *recording, unsigned index);

/* Whether the samples of some perf event hold any of @fields, which are PERF_SAMPLE_ bits. */
bool recording_samples(const struct recording *recording, uint64_t fields);

/* The events taken so far are 1 to this. */
event_id recording_count(const struct recording *recording);

/* How many events of this PERF_RECORD_* type have been read; some may still wait for their turn. */
uint64_t recording_type_count(const struct recording *recording, uint32_t type);

enum {
	PREFETCH_EVENTS = 16, /* far enough ahead for a sweep that does little with each */
};

/* Starts to fetch the event's bytes into the cache, for a sweep that will reach it soon. */
void recording_prefetch(const struct recording *recording, event_id event);

void recording_read(const struct recording *recording, event_id event, struct record *out);

/* Reads @count events, and sends for as many again. */
void recording_read_many(const struct recording *recording, event_id first, unsigned count,
			 struct record *out);

/* The event's whole record, as it was written. */
struct cursor recording_bytes(const struct recording *recording, event_id event);

/*
 * The user frames that the sample at @event left for the return to user mode: in its call chain,
 * CONTEXT_USER_DEFERRED and @cookie stand for them. Empty if they do not follow soon.
 */
struct cursor recording_deferred_chain(const struct recording *recording, event_id event,
				       int32_t tid, uint64_t cookie);

/* The newest time up to and including @event, which never decreases. 0 before the first time. */
uint64_t recording_clock(const struct recording *recording, event_id event);

/* The last event whose clock is at most @time; 0 if there is none. */
event_id recording_event_at(const struct recording *recording, uint64_t time);

/* The first event after the initial snapshot; 0 while there is none. */
event_id recording_first_timed(const struct recording *recording);
