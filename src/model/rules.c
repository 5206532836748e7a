#include "config.h"

#include "base/i18n.h"
#include "model/rules.h"

const char *const rules_names[RULES_COUNT + 1] = {
	[RULES_KERNEL] = "kernel",
	[RULES_PERF] = "perf",
	[RULES_PERF_2015] = "perf-2015",
	[RULES_PERF_2010] = "perf-2010",
};

static const struct rules table[RULES_COUNT] = {
	[RULES_KERNEL] = {
		.description = N_("the truth, as far as it was recorded"),
		.drop_maps = DROP_AT_EXEC,
		.synthesized_fork_clones = CLONE_NEVER,
		.threads_share = true,
		.shift_after_piece = true,
		.follow_kernel = true,
	},
	[RULES_PERF] = {
		.description = N_("what perf report believes today"),
		.drop_maps = DROP_NEVER,
		.synthesized_fork_clones = CLONE_UNLESS_FLAGGED,
		.synthesized_fork_replaces = true,
		.threads_share = true,
		.shift_after_piece = true,
	},
	[RULES_PERF_2015] = {
		.description = N_("what perf believed from 2015 to 2018"),
		.drop_maps = DROP_NEVER,
		.synthesized_fork_clones = CLONE_ALWAYS,
		.synthesized_fork_replaces = true,
		.threads_share = true,
	},
	[RULES_PERF_2010] = {
		.description = N_("what perf believed in 2010"),
		.drop_maps = DROP_AT_COMM,
		.synthesized_fork_clones = CLONE_ALWAYS,
		.synthesized_fork_replaces = true,
	},
};

const struct rules *rules_get(enum rules_id id)
{
	return &table[id];
}
