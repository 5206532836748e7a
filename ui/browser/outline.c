#include "config.h"

#include <string.h>

#include "base/order.h"
#include "query/tree.h"
#include "ui/browser/outline.h"

enum {
	THREADS_UNFOLDED_MAX = 32,
};

enum fold {
	FOLD_DEFAULT,
	FOLD_OPEN,
	FOLD_CLOSED,
};

void outline_init(struct outline *outline)
{
	*outline = (struct outline){
		.branches = g_array_new(FALSE, FALSE, sizeof(struct branch)),
		.places = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
		.folds = g_byte_array_new(),
		.shown = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
	};
}

void outline_clear(struct outline *outline)
{
	g_array_unref(outline->branches);
	g_array_unref(outline->places);
	g_byte_array_unref(outline->folds);
	g_array_unref(outline->shown);
}

static struct branch *branch_at(const struct outline *outline, uint32_t place)
{
	return &g_array_index(outline->branches, struct branch, place);
}

static bool is_lone_thread(const struct outline *outline, const struct model *model, uint32_t place)
{
	const struct branch *branch = branch_at(outline, place);
	const struct task *task = model_task(model, branch->task);

	return branch->end == place + 1 && task->pid != task->tid;
}

static bool is_folded_away(const struct outline *outline, const struct model *model, uint32_t place)
{
	const struct branch *parent = outline_parent(outline, branch_at(outline, place));

	if (!parent)
		return false;
	if (outline->folds->data[parent->task] != FOLD_DEFAULT)
		return outline->folds->data[parent->task] == FOLD_CLOSED;
	return parent->threads > THREADS_UNFOLDED_MAX && is_lone_thread(outline, model, place);
}

static void list_shown(struct outline *outline, const struct model *model)
{
	const uint32_t count = outline->branches->len;
	const uint32_t revealed =
		outline->revealed ? g_array_index(outline->places, uint32_t, outline->revealed)
				  : count;
	uint32_t *shown = (uint32_t *)g_array_set_size(outline->shown, count)->data;
	uint32_t rows = 0;

	for (uint32_t place = 0; place < count;) {
		struct branch *branch = branch_at(outline, place);

		if ((revealed < place || revealed >= branch->end) &&
		    is_folded_away(outline, model, place)) {
			branch_at(outline, branch->parent)->hidden += branch->end - place;
			place = branch->end;
			continue;
		}
		branch->hidden = 0;
		branch->is_last = true;
		/* The row above is the parent, or belongs to the sibling before. */
		for (uint32_t above = rows ? shown[rows - 1] : 0;
		     rows && branch_at(outline, above)->depth >= branch->depth && branch->depth;
		     above = branch_at(outline, above)->parent)
			if (branch_at(outline, above)->depth == branch->depth)
				branch_at(outline, above)->is_last = false;
		shown[rows++] = place++;
	}
	g_array_set_size(outline->shown, rows);
}

static void link_branches(struct outline *outline, const struct model *model, const GArray *tree)
{
	g_array_set_size(outline->branches, tree->len);
	for (uint32_t place = 0; place < tree->len; place++) {
		const struct tree_row *node = &g_array_index(tree, struct tree_row, place);
		uint32_t parent = place - 1;

		while (node->depth && branch_at(outline, parent)->depth >= node->depth)
			parent = branch_at(outline, parent)->parent;
		*branch_at(outline, place) =
			(struct branch){ node->task, node->depth, parent, .end = place + 1 };
		g_array_index(outline->places, uint32_t, node->task) = place;
	}
	for (uint32_t place = tree->len; place--;) {
		const struct branch *branch = branch_at(outline, place);

		if (branch->depth) {
			struct branch *parent = branch_at(outline, branch->parent);

			parent->end = MAX(parent->end, branch->end);
			parent->threads += is_lone_thread(outline, model, place);
		}
	}
}

void outline_rebuild(struct outline *outline, const struct model *model)
{
	g_autoptr(GArray) tree = tree_build(model);
	const guint known = outline->folds->len;
	const guint count = model_totals(model)->tasks + 1;

	g_byte_array_set_size(outline->folds, count);
	if (count > known)
		memset(outline->folds->data + known, FOLD_DEFAULT, count - known);
	g_array_set_size(outline->places, count);
	outline->revealed = 0;
	link_branches(outline, model, tree);
	list_shown(outline, model);
}

const struct branch *outline_row(const struct outline *outline, size_t row)
{
	return branch_at(outline, g_array_index(outline->shown, uint32_t, row));
}

const struct branch *outline_parent(const struct outline *outline, const struct branch *branch)
{
	return branch->depth ? branch_at(outline, branch->parent) : NULL;
}

bool outline_find(const struct outline *outline, task_id task, size_t *row)
{
	guint found;

	if (!task || task >= outline->places->len ||
	    !g_array_binary_search(outline->shown, &g_array_index(outline->places, uint32_t, task),
				   order_uint32, &found))
		return false;
	*row = found;
	return true;
}

bool outline_reveal(struct outline *outline, const struct model *model, task_id task, size_t *row)
{
	if (!task || task >= outline->places->len)
		return false;
	if (outline_find(outline, task, row))
		return true;
	outline->revealed = task;
	list_shown(outline, model);
	return outline_find(outline, task, row);
}

task_id outline_toggle(struct outline *outline, const struct model *model, size_t row)
{
	const struct branch *branch = outline_row(outline, row);

	if (branch->end == g_array_index(outline->shown, uint32_t, row) + 1 && branch->depth)
		branch = outline_parent(outline, branch);

	uint8_t *fold = &outline->folds->data[branch->task];

	*fold = branch->hidden || *fold == FOLD_CLOSED ? FOLD_OPEN : FOLD_CLOSED;
	outline->revealed = 0;
	list_shown(outline, model);
	return branch->task;
}

void outline_toggle_all(struct outline *outline, const struct model *model)
{
	const bool unfold = outline->shown->len < outline->branches->len;

	for (guint place = 0; place < outline->branches->len; place++) {
		const struct branch *branch = branch_at(outline, place);

		outline->folds->data[branch->task] =
			unfold || !branch->depth ? FOLD_OPEN : FOLD_CLOSED;
	}
	outline->revealed = 0;
	list_shown(outline, model);
}
