/*
 * What makes a recording's answers wrong or doubtful. One cause gives one finding, however often
 * and in however many processes it strikes. Findings do not depend on the rules in use.
 */
#pragma once

#include "base/progress.h"
#include "model/model.h"

struct symbols;

enum finding_kind {
	FINDING_NONE,

	/* Why an address has no owner. */
	FINDING_LOST,
	FINDING_SNAPSHOT_CUT,
	FINDING_LEADER_EXITED,
	FINDING_OVERWRITTEN,
	FINDING_CUT_SHORT,
	FINDING_DAMAGED,
	FINDING_SOME_CPUS,
	FINDING_NO_MAPS,
	FINDING_NO_DATA_MAPS,
	FINDING_UNORDERED,
	FINDING_UNRECORDED,
	FINDING_REMAP,
	FINDING_INJECT_DROPPED,
	FINDING_BROKEN_UNWIND,
	FINDING_STRAY_ACCESS,
	FINDING_SKID,
	FINDING_NO_KERNEL_MAP,
	FINDING_OUTSIDE,
	FINDING_BEFORE_START, /* this and the next are how things should be, and never listed */
	FINDING_PAST_ENTRY,

	/* Why an owner yields no name, or a doubtful one. */
	FINDING_FILE_CHANGED,
	FINDING_FILE_MISSING,
	FINDING_FILE_ELSEWHERE,
	FINDING_COVERED_CODE,
	FINDING_JIT_BURIED,
	FINDING_JIT_NO_SYMBOLS,
	FINDING_JIT_UNLISTED,
	FINDING_JIT_AMBIGUOUS,

	/* Where perf departs from the kernel, and what makes it slow. */
	FINDING_PERF_WRONG_FILE,
	FINDING_PERF_NO_OWNER,
	FINDING_PERF_CLONED,
	FINDING_PERF_LEFTOVERS,
	FINDING_ID_REUSE,
	FINDING_FORK_CHURN,
	FINDING_FIXUP_CHURN,

	FINDING_KINDS,
};

/* What a finding means for one process. */
struct finding_share {
	int32_t pid;
	const char *comm; /* NULL if it has no name */
	event_id event;   /* where it first struck there */
	uint64_t count; /* of samples or, if the finding affects none, of what its message counts */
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
	/* For finding_shares(). */
	const struct model *model;
	GArray *processes;
};

/* A new array of struct finding_share, largest first. */
GArray *finding_shares(const struct finding *finding);

struct diagnosis;
struct survey;
struct findings;

/*
 * @survey has been run, under the kernel's rules; @perf has come at least as far. Once either model
 * advances, the diagnosis can only be freed.
 */
struct diagnosis *diagnosis_new(struct survey *survey, struct model *perf, struct symbols *symbols);
void diagnosis_free(struct diagnosis *diagnosis);

/*
 * NULL if cancelled, and then the next call goes on from there. The result borrows names from the
 * kernel's model.
 */
struct findings *diagnosis_run(struct diagnosis *diagnosis, const struct progress *progress,
			       GError **error);

struct findings *findings_copy(const struct findings *findings);
void findings_free(struct findings *findings);

unsigned findings_count(const struct findings *findings);
unsigned findings_warning_count(const struct findings *findings);

/* Worst first, and so the warnings before the notes. */
const struct finding *findings_get(const struct findings *findings, unsigned index);

/* The word that JSON uses, such as "broken-unwind". */
const char *finding_kind_key(enum finding_kind kind);

/* A few translated words, such as "broken unwind". */
const char *finding_kind_text(enum finding_kind kind);
