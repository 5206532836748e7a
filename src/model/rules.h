/* The switches that say how records change the model, and the named sets of them. */
#pragma once

#include <stdbool.h>

enum rules_id {
	RULES_KERNEL,
	RULES_PERF,
	RULES_PERF_2015,
	RULES_PERF_2010,
	RULES_COUNT,
};

enum drop_rule {
	DROP_NEVER,
	DROP_AT_EXEC,
	DROP_AT_COMM,
};

enum clone_rule {
	CLONE_NEVER,
	CLONE_UNLESS_FLAGGED,
	CLONE_ALWAYS,
};

struct rules {
	const char *description; /* to be translated */
	enum drop_rule drop_maps;
	enum clone_rule synthesized_fork_clones;
	bool synthesized_fork_replaces; /* a living task, where it could fill in its parent */
	bool threads_share;
	bool shift_after_piece;
	/* Uses all that a recording tells: tracepoints, closing snapshots, the ends of tasks. */
	bool follow_kernel;
};

const struct rules *rules_get(enum rules_id id);

/* By id, and then NULL. */
extern const char *const rules_names[RULES_COUNT + 1];
