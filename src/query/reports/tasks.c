#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "query/describe.h"
#include "query/reports/reports.h"
#include "query/tree.h"

enum {
	INDENT_MAX = 24,
	NAMES_SHOWN = 12,
};

enum {
	TASK,
	PID,
	TID,
	PTID,
	PPID,
	COMM,
	GROUP,
	BIRTH,
	HOW,
	BORN,
	ENDED,
	NAMES,
	ALL_NAMES
};

static const struct column columns[] = {
	[TASK] = { NULL, N_("TASK") },
	[PID] = { "pid", N_("PID") },
	[TID] = { "tid", NULL },
	[PTID] = { "ptid", N_("PARENT") },
	[PPID] = { "ppid", NULL },
	[COMM] = { "comm", NULL },
	[GROUP] = { "group", N_("GROUP") },
	[BIRTH] = { "birth", NULL },
	[HOW] = { NULL, N_("BIRTH") },
	[BORN] = { "born", N_("BORN") },
	[ENDED] = { "ended", N_("ENDED") },
	[NAMES] = { "names", NULL },
	[ALL_NAMES] = { NULL, N_("NAMES") },
};

struct tasks {
	struct report report;
	const struct model *model;
	event_id cursor;
	GArray *tree;
};

/* Oldest first; a name that it kept through an exec counts once. */
static GPtrArray *names_of(const struct model *model, const struct task *task)
{
	GPtrArray *names = g_ptr_array_new();

	for (const struct phase *phase = model_phase(model, task->last_phase); phase->task;
	     phase = model_phase(model, phase->previous))
		if (phase->comm && (!names->len || names->pdata[names->len - 1] != phase->comm))
			g_ptr_array_add(names, (void *)phase->comm);
	for (unsigned i = 0; i < names->len / 2; i++) {
		void *swap = names->pdata[i];

		names->pdata[i] = names->pdata[names->len - 1 - i];
		names->pdata[names->len - 1 - i] = swap;
	}
	return names;
}

static void append_branch(GString *out, const struct tree_row *place)
{
	const bool is_utf8 = g_get_charset(NULL);

	for (uint32_t level = 1; level < MIN(place->depth, INDENT_MAX); level++)
		g_string_append(out, !(place->rails >> level & 1) ? "  "
				     : is_utf8                    ? "\u2502 "
								  : "| ");
	if (place->depth > INDENT_MAX)
		g_string_append_printf(out, "(%u)", place->depth);
	if (place->depth && place->is_last)
		g_string_append(out, is_utf8 ? "\u2514 " : "` ");
	else if (place->depth)
		g_string_append(out, is_utf8 ? "\u251c " : "+ ");
}

static void fill_for_people(struct row *row, const struct tree_row *place, const struct task *task,
			    const GPtrArray *names)
{
	static const char *const births[] = {
		[BIRTH_UNSEEN] = N_("not seen"),
		[BIRTH_SYNTHESIZED] = N_("synthesized fork"),
		[BIRTH_FORK] = N_("fork"),
		[BIRTH_THREAD] = N_("thread"),
	};
	GString *text = row_compose(row);

	append_branch(text, place);
	cell_append(text, &row->cells[TID]);
	g_string_append_c(text, ' ');
	cell_append(text, &row->cells[COMM]);
	row->cells[TASK] = cell_composed(row);
	row->cells[HOW] = cell_text(_(births[task->birth]));

	text = row_compose(row);
	for (unsigned i = 0; names->len > 1 && i < MIN(names->len, NAMES_SHOWN); i++) {
		g_string_append(text, i ? ", " : "");
		g_string_append(text, names->pdata[i]);
	}
	if (names->len > NAMES_SHOWN)
		g_string_append_printf(text,
				       ngettext(" and %u more name", " and %u more names",
						names->len - NAMES_SHOWN),
				       names->len - NAMES_SHOWN);
	row->cells[ALL_NAMES] = cell_composed(row);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct tasks *tasks = (struct tasks *)report;
	const struct model *model = tasks->model;
	const struct tree_row *place = &g_array_index(tasks->tree, struct tree_row, index);
	const task_id id = row->audience == FOR_PEOPLE ? place->task : index + 1;
	const struct task *task = model_task(model, id);
	const struct task *parent = model_task(model, task->parent);
	const struct phase *phase = model_task_phase(model, id, tasks->cursor);
	g_autoptr(GPtrArray) names = names_of(model, task);

	row->cells[PID] = cell_id(task->pid);
	row->cells[TID] = cell_id(task->tid);
	row->cells[PTID] = cell_if(task->parent, cell_id(parent->tid));
	row->cells[PPID] = cell_if(task->parent, cell_id(parent->pid));
	row->cells[COMM] = cell_text(phase->comm);
	row->cells[GROUP] = cell_id(phase->group);
	row->cells[BIRTH] = cell_text(describe_birth_key(task->birth));
	row->cells[BORN] = cell_event(task->born);
	row->cells[ENDED] = cell_event(task->ended);
	row->link = (struct link){ .task = id };
	row->mark = task_is_alive(task, tasks->cursor) ? MARK_NONE : MARK_FAINT;

	if (row->audience == FOR_PEOPLE) {
		fill_for_people(row, place, task, names);
		return;
	}
	row->cells[NAMES] = cell_json(json_object_new_array_ext((int)names->len + 1));
	for (unsigned i = 0; i < names->len; i++)
		json_object_array_add(row->cells[NAMES].json, json_text(names->pdata[i]));
}

static void clear(struct report *report)
{
	g_array_unref(((struct tasks *)report)->tree);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

struct report *report_tasks(struct session *session, const char *arguments G_GNUC_UNUSED,
			    GError **error G_GNUC_UNUSED)
{
	struct tasks *tasks = report_new(&type, sizeof *tasks);

	tasks->model = session_model(session);
	tasks->cursor = session_place(session).cursor;
	tasks->tree = tree_build(tasks->model);
	tasks->report.row_count = tasks->tree->len;
	tasks->report.title =
		g_strdup_printf(_("Tasks, with their names and groups at #%u"), tasks->cursor);
	return &tasks->report;
}
