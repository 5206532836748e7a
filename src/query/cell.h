/* Making the cells of a row. */
#pragma once

#include "query/report.h"

/* @text must last until the next fetch. NULL gives a null cell. */
static inline struct cell cell_text(const char *text)
{
	return (struct cell){ .type = text ? CELL_TEXT : CELL_NULL, .text = text };
}

static inline struct cell cell_id(int64_t id)
{
	return (struct cell){ .type = CELL_ID, .value = (uint64_t)id };
}

static inline struct cell cell_count(uint64_t count)
{
	return (struct cell){ .type = CELL_COUNT, .value = count };
}

/* Null for event 0. */
static inline struct cell cell_event(event_id event)
{
	return (struct cell){ .type = event ? CELL_EVENT : CELL_NULL,
			      .link = event,
			      .value = event };
}

static inline struct cell cell_address(uint64_t address)
{
	return (struct cell){ .type = CELL_ADDRESS, .value = address };
}

/* Null for time 0. */
static inline struct cell cell_time(uint64_t nanoseconds)
{
	return (struct cell){ .type = nanoseconds ? CELL_TIME : CELL_NULL, .value = nanoseconds };
}

static inline struct cell cell_share(uint64_t part, uint64_t whole)
{
	const double hundredths = whole ? 10000.0 * (double)part / (double)whole : 0;

	return (struct cell){ .type = CELL_SHARE, .value = (uint64_t)(2 * hundredths + 1) / 2 };
}

static inline struct cell cell_flag(bool flag)
{
	return (struct cell){ .type = CELL_FLAG, .value = flag };
}

/* Takes over @json. */
static inline struct cell cell_json(struct json_object *json)
{
	return (struct cell){ .type = json ? CELL_JSON : CELL_NULL, .json = json };
}

/* Null if @condition fails. */
static inline struct cell cell_if(bool condition, struct cell cell)
{
	return condition ? cell : (struct cell){ .type = CELL_NULL };
}

struct cell cell_printf(struct row *row, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The row's one scratch string, emptied. Append to it, and make a cell of it with what follows. */
GString *row_compose(struct row *row);

/* Each is null if nothing was appended. */
struct cell cell_composed(struct row *row);
struct cell cell_composed_lines(struct row *row);

/* A JSON string of a stranger's bytes, for nested values; NULL for NULL. */
struct json_object *json_text(const char *raw);
