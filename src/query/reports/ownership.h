/* All that `who` knows of one address, in the selected task at the cursor. */
#pragma once

#include "findings/gaps.h"
#include "model/history.h"
#include "query/session.h"
#include "symbols/symbols.h"

/* The same byte of the same file, mapped somewhere else. */
struct file_view {
	uint64_t address;
	unsigned perms;
};

/* What does not apply is 0. */
struct ownership {
	struct model *model;
	struct symbols *symbols;
	event_id cursor;
	struct location location;
	struct resolution resolution;
	event_id loss; /* records that could change the answer were lost before this event */

	/* With an owner. */
	const struct judgement *judgement; /* of the file that names come from, if it has one */
	uint64_t samples;                  /* in the owner, over the whole recording */
	uint64_t data_samples;             /* those with their data address in it */
	GArray *forks;                     /* of group_id: those that inherited it, newest first */
	GArray *views;                     /* of struct file_view */
	struct fixup covered;              /* what held the address just before it */
	uint64_t covered_offset;
	bool is_remapped_text; /* the resolution speaks of what it covered */

	/* With none. */
	struct gap gap;
	struct tenure previous;
	map_id later;
	map_id elsewhere; /* an owner in another process, if this one never had any */
	struct piece below;
	struct piece above;

	/* Under perf's rules. */
	bool perf_differs;
	char *perf_path; /* NULL for no owner */
	bool perf_has_offset;
	uint64_t perf_offset;
};

/* False if cancelled. Clear @out either way. */
bool ownership_gather(struct session *session, uint64_t address, struct ownership *out,
		      GError **error);
void ownership_clear(struct ownership *ownership);

/* Whether the owner may have gone without a record saying so. */
bool ownership_is_last_announced(const struct ownership *ownership);

/* Whether an offset into the map's file means anything. */
bool map_has_file_offset(const struct model *model, map_id map);

/* "0x1f00", for an argument of printf: hex_text(n).text. */
struct hex_text {
	char text[sizeof "0x" + 16];
} hex_text(uint64_t value);

enum ownership_line {
	LINE_OWNER,
	LINE_ORIGIN,
	LINE_COVERED,
	LINE_VIEWS,
	LINE_CAUSE,
	LINE_PREVIOUS,
	LINE_BELOW,
	LINE_ABOVE,
	LINE_LATER,
	LINE_ELSEWHERE,
	LINE_INFERRED,
	LINE_SYMBOL,
	LINE_OTHER_NAMES,
	LINE_SOURCE,
	LINE_INLINED,
	LINE_FILE_OFFSET,
	LINE_ELF_ADDRESS,
	LINE_LOAD_BIAS,
	LINE_FILE,
	LINE_PERF,
	LINE_CAVEAT,
	OWNERSHIP_LINES,
};

/*
 * Appends that line for people, or nothing; only LINE_INLINED and LINE_CAVEAT are several lines,
 * and escaped. Gives the event that it speaks of, or 0.
 */
event_id ownership_describe(const struct ownership *ownership, enum ownership_line line,
			    GString *out);
