/* Walks one recording's records: events go to the outbox in order, and perf's own are acted on. */
#pragma once

#include "perfdata/input.h"
#include "perfdata/outbox.h"

struct scanner;

struct scanner_options {
	bool swapped;
	bool compressed;    /* as declared; simpleperf does not */
	bool ignore_rounds; /* the files of a directory are sorted as a whole */
};

struct scanner *scanner_new(struct outbox *outbox, struct scanner_options options);
void scanner_free(struct scanner *scanner);

/* Parses @attr and its @ids. */
bool scanner_add_attr(struct scanner *scanner, struct cursor attr, struct cursor ids,
		      GError **error);

/* Starts a series of records, which lies at @offset in @input. */
void scanner_begin(struct scanner *scanner, const struct input *input, uint64_t offset);

/*
 * Takes the whole records from the front of @bytes, which must stay where they are. False if the
 * series cannot go on: with @error, or else because of damage, which is warned of, or on request.
 */
bool scanner_feed(struct scanner *scanner, struct cursor *bytes, GError **error);

/* Ends the series, with @left bytes that made no whole record; @whole if no more were expected. */
void scanner_end(struct scanner *scanner, size_t left, bool whole);

/* After the last series: releases the events that still wait. */
void scanner_finish(struct scanner *scanner);
