#include "config.h"

#include "query/tree.h"

/* Entry 0 stands above the roots. */
struct family {
	task_id above;
	task_id first_child;
	task_id next_sibling;
	bool is_listed;
};

static task_id task_above(const struct model *model, task_id id)
{
	const struct task *task = model_task(model, id);

	if (task->parent)
		return task->parent;
	return task->leader == id ? 0 : task->leader;
}

/* Without recursion: a chain of forks can be as deep as the recording is long. */
static void list_from(struct family *families, task_id root, GArray *rows)
{
	uint32_t depth = 0;
	uint32_t rails = 0;

	for (task_id task = root;;) {
		const struct tree_row row = { task, depth, rails, !families[task].next_sibling };
		const bool is_new = !families[task].is_listed;

		if (is_new)
			g_array_append_val(rows, row);
		families[task].is_listed = true;
		if (is_new && families[task].first_child) {
			if (depth < 32)
				rails = (rails & ~(1U << depth)) | (uint32_t)!row.is_last << depth;
			task = families[task].first_child;
			depth++;
			continue;
		}
		for (; depth && !families[task].next_sibling; depth--)
			task = families[task].above;
		if (!depth)
			return;
		task = families[task].next_sibling;
	}
}

GArray *tree_build(const struct model *model)
{
	const task_id count = model_totals(model)->tasks;
	GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(struct tree_row), count);
	g_autofree struct family *families = g_new0(struct family, (size_t)count + 1);

	for (task_id task = count; task; task--) {
		const task_id above = families[task].above = task_above(model, task);

		families[task].next_sibling = families[above].first_child;
		families[above].first_child = task;
	}
	for (task_id root = families[0].first_child; root; root = families[root].next_sibling)
		list_from(families, root, rows);
	/* A leader that claims one of its own threads as its parent hangs from no root. */
	for (task_id task = 1; rows->len < count; task++)
		list_from(families, task, rows);
	return rows;
}
