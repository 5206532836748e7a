/* The task tree with some of its branches folded. */
#pragma once

#include "model/model.h"

/* In tree order. */
struct branch {
	task_id task;
	uint32_t depth;
	uint32_t parent;  /* its place in that order; meaningless at depth 0 */
	uint32_t end;     /* the place just past its last descendant */
	uint32_t hidden;  /* how many tasks its fold hides */
	uint32_t threads; /* children that are threads with no children of their own */
	bool is_last;     /* of the children that its parent shows */
};

struct outline {
	GArray *branches;  /* of struct branch */
	GArray *places;    /* of uint32_t, by task: the place of its branch */
	GByteArray *folds; /* by task; they outlast rebuilding */
	GArray *shown;     /* of uint32_t: the places of the branches that are not hidden */
	task_id revealed;  /* shown, with its ancestors, though it is folded away */
};

void outline_init(struct outline *outline);
void outline_clear(struct outline *outline);

/* A process with very many threads starts with those folded. */
void outline_rebuild(struct outline *outline, const struct model *model);

const struct branch *outline_row(const struct outline *outline, size_t row);
const struct branch *outline_parent(const struct outline *outline, const struct branch *branch);

/* False if @task is hidden, or newer than the tree. */
bool outline_find(const struct outline *outline, task_id task, size_t *row);

/* The same, but first shows it if it is hidden. */
bool outline_reveal(struct outline *outline, const struct model *model, task_id task, size_t *row);

/* Folds or unfolds the task or, if it has no children, its parent. Returns which. */
task_id outline_toggle(struct outline *outline, const struct model *model, size_t row);

/* Unfolds every task if any is folded, and else folds all but the roots. */
void outline_toggle_all(struct outline *outline, const struct model *model);
