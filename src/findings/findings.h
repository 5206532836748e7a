/*
 * What makes a recording's answers wrong or doubtful. One cause gives one finding, however often
 * and in however many processes it strikes. Findings do not depend on the rules in use.
 */
#pragma once

#include "base/progress.h"
#include "model/model.h"

struct symbols;

enum finding_kind {
	FINDING_CUT_SHORT,
	FINDING_KINDS,
};

struct finding {
	enum finding_kind kind;
	bool is_warning;  /* else a note */
	event_id event;   /* where to see it; 0 only if the recording has no events */
	int32_t pid;      /* of the process that it strikes most; -1 if none */
	uint64_t address; /* an example in that process; 0 if none */
	uint64_t samples; /* how many it affects */
	char *message;    /* the cause, as translated sentences; names in it are not escaped */
	char *remedy;     /* likewise; NULL if nothing needs doing */
};

struct findings;

/*
 * @kernel and @perf are under those rules, and have replayed the same events. The result borrows
 * nothing. NULL if cancelled.
 */
struct findings *findings_build(struct model *kernel, struct model *perf, struct symbols *symbols,
				const struct progress *progress, GError **error);
void findings_free(struct findings *findings);

unsigned findings_count(const struct findings *findings);
unsigned findings_warning_count(const struct findings *findings);

/* Worst first, and so the warnings before the notes. */
const struct finding *findings_get(const struct findings *findings, unsigned index);

/* The word that JSON uses, such as "broken-unwind". */
const char *finding_kind_key(enum finding_kind kind);
