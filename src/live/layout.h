/* The fields that every event of a capture records, as the kernel lays them out. */
#pragma once

#include <linux/perf_event.h>
#include <stdint.h>

#include "live/system.h"

enum {
	COMMON_FIELDS = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
	CLOCK_EVENT_ID = 1, /* in the stream, an event's id is its index plus one */
};

/* Who wrote a record, when and where. */
struct stamp {
	int32_t pid;
	int32_t tid;
	uint64_t time;
	uint32_t cpu;
	uint32_t reserved;
};

struct sample_start {
	struct perf_event_header header;
	uint64_t id;
	uint64_t ip;
	struct stamp stamp;
};

/* The end of every record but a sample. */
struct trailer {
	struct stamp stamp;
	uint64_t id;
};

static inline struct trailer *trailer_of(struct perf_event_header *record)
{
	return (struct trailer *)((char *)record + record->size) - 1;
}

static inline struct stamp *stamp_of(struct perf_event_header *record)
{
	return record->type == PERF_RECORD_SAMPLE ? &((struct sample_start *)record)->stamp
						  : &trailer_of(record)->stamp;
}

static inline uint64_t *id_of(struct perf_event_header *record)
{
	return record->type == PERF_RECORD_SAMPLE ? &((struct sample_start *)record)->id
						  : &trailer_of(record)->id;
}
