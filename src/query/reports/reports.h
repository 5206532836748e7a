/* The commands that yield rows, one file each. See struct command. */
#pragma once

#include "query/cell.h"
#include "query/session.h"

typedef struct report *report_command(struct session *session, const char *arguments,
				      GError **error);

report_command report_summary, report_tasks, report_events, report_maps, report_lineage;
report_command report_splits, report_diff, report_compare, report_samples, report_help;
report_command report_who, report_history, report_top, report_files;
report_command report_findings, report_stack;

/* The keywords that some of them take. */
extern const char *const maps_words[];
extern const char *const diff_words[];
extern const char *const top_words[];

/* For a report_type. */
#define REPORT_COLUMNS(array) .columns = (array), .column_count = G_N_ELEMENTS(array)

/* The path as recorded for JSON, where it is null without an owner, and in words for people. */
struct cell cell_path(const struct row *row, const struct model *model, map_id map);

/* The piece's file offset, which people are not shown for memory that has no file. */
struct cell cell_offset(const struct row *row, const struct model *model,
			const struct piece *piece);

/* The note of a report that the filter narrows, or NULL. */
char *filter_note(const struct session *session);
