/* The tasks as a tree: each under the thread that created it, else under its process's leader. */
#pragma once

#include "model/model.h"

struct tree_row {
	task_id task;
	uint32_t depth;
	uint32_t rails; /* bit N: the ancestor at depth N has later siblings; for the first 32 */
	bool is_last;   /* of its siblings */
};

/* Every task once, of struct tree_row: parents first, and siblings in order of birth. */
GArray *tree_build(const struct model *model);
