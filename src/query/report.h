/*
 * A report is columns and rows with random access. The screen, the text table and JSON all draw
 * from it. It shows the place and rules that it was made under: run its command again to follow
 * the cursor. It stays valid, with the rows that it had, while more events arrive.
 */
#pragma once

#include "model/model.h"

struct json_object;

enum {
	REPORT_COLUMNS_MAX = 64,
};

enum audience {
	FOR_PEOPLE,
	FOR_JSON,
};

struct column {
	const char *key;   /* in JSON, and for sorting; NULL if only people see it */
	const char *title; /* to be translated; NULL if only JSON has it */
};

enum cell_type {
	CELL_NULL,
	CELL_TEXT,    /* raw bytes, to be escaped */
	CELL_LINES,   /* for sheets: lines, in which names are already escaped */
	CELL_ID,      /* a pid or a group */
	CELL_COUNT,   /* unsigned */
	CELL_EVENT,   /* shown as #812 */
	CELL_ADDRESS, /* or an offset */
	CELL_TIME,    /* nanoseconds */
	CELL_SHARE,   /* hundredths of a percent */
	CELL_FLAG,
	CELL_JSON, /* an array or object, which the row owns; only for JSON */
};

struct cell {
	enum cell_type type;
	event_id link; /* in a sheet: the event that this line speaks of */
	union {
		const char *text;
		uint64_t value; /* an id is its two's complement */
		struct json_object *json;
	};
};

static inline bool cell_has_text(const struct cell *cell)
{
	return cell->type == CELL_TEXT || cell->type == CELL_LINES;
}

/* What a row names, for Enter to follow. Fields that do not apply are 0. */
struct link {
	event_id event;
	task_id task;
	struct piece piece;
	uint64_t address;
};

enum row_mark {
	MARK_NONE,
	MARK_FAINT, /* harmless, ended, or a note */
	MARK_WARNING,
	MARK_ADDED,   /* by the cursor's event; in a diff, only on the second side */
	MARK_REMOVED, /* only on the first side */
	MARK_BEFORE,  /* the piece that the cursor's event left below its range */
	MARK_AFTER,
};

struct row {
	enum audience audience; /* cells that this audience does not see may be left null */
	bool link_only;         /* then all may be, so that no symbols are read for them */
	struct cell cells[REPORT_COLUMNS_MAX];
	unsigned cell_count;
	unsigned fetches;
	struct link link;
	enum row_mark mark;
	GStringChunk *strings; /* holds the cells' composed text until the next fetch */
	GString *scratch;      /* see row_compose() */
};

struct report;

struct report_type {
	const struct column *columns;
	unsigned column_count;
	bool is_sheet;   /* one row, which people read as "title  value" lines */
	bool wraps_last; /* the last column for people is prose, to be wrapped */
	void (*fill)(struct report *report, size_t index, struct row *row);
	void (*clear)(struct report *report); /* may be NULL */
};

/* Each kind of report embeds this as its first member. */
struct report {
	const struct report_type *type;
	size_t row_count;
	char *title; /* translated: what is shown, for whom and when */
	char *note;  /* translated, or NULL: what was left out, or why there are no rows */
};

/* Allocates @size zeroed bytes that start with a report. */
void *report_new(const struct report_type *type, size_t size);
void report_free(struct report *report);

void row_init(struct row *row, enum audience audience);
void row_clear(struct row *row);

/* Fills @row with row @index. */
void report_fetch(struct report *report, size_t index, struct row *row);

/*
 * Takes over a sheet, and gives its lines as a table of two untitled columns. Else gives @report.
 */
struct report *report_as_table(struct report *report);

static inline bool column_is_for(const struct column *column, enum audience audience)
{
	return audience == FOR_JSON ? column->key : column->title;
}

/* Appends the cell as people read it, escaped. */
void cell_append(GString *out, const struct cell *cell);

/* Numbers line up on the right. */
bool cell_is_number(const struct cell *cell);
