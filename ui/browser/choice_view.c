/* The choice between several tasks that go by one PID or name. */
#include "config.h"

#include "base/i18n.h"
#include "query/lookup.h"
#include "query/reports/reports.h"
#include "ui/browser/views.h"
#include "ui/browser/words.h"

struct choice_view {
	struct view view;
	char *text;
};

struct choice_report {
	struct report report;
	const struct model *model;
	GArray *tasks; /* of task_id */
};

static const struct column columns[] = {
	{ "pid", N_("PID") },   { "tid", N_("TID") },     { "comm", N_("LAST NAME") },
	{ "born", N_("BORN") }, { "ended", N_("ENDED") }, { "parent", N_("PARENT") },
};

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct choice_report *choice = (struct choice_report *)report;
	const struct model *model = choice->model;
	const task_id id = g_array_index(choice->tasks, task_id, index);
	const struct task *task = model_task(model, id);
	struct cell *cell = row->cells;

	*cell++ = cell_id(task->pid);
	*cell++ = cell_id(task->tid);
	*cell++ = cell_text(model_phase(model, task->last_phase)->comm ?: "");
	*cell++ = cell_event(task->born);
	*cell++ = cell_event(task->ended);
	if (task->parent) {
		const struct words parent =
			task_text(model, model_task_phase(model, task->parent, task->born));

		*cell = cell_text(g_string_chunk_insert(row->strings, parent.text));
	}
	row->link.task = id;
}

static void release_report(struct report *report)
{
	g_array_unref(((struct choice_report *)report)->tasks);
}

static struct report *load(struct view *view, GError **error)
{
	static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill,
						 .clear = release_report };
	const char *text = ((struct choice_view *)view)->text;
	GArray *tasks = lookup_tasks(view->session, text, error);

	if (!tasks)
		return NULL;

	struct choice_report *choice = report_new(&type, sizeof(*choice));

	choice->model = view_model(view);
	choice->tasks = tasks;
	choice->report.row_count = tasks->len;
	choice->report.title =
		g_strdup_printf(ngettext("%s task is known as %s",
					 "%s tasks are known as %s: choose one", tasks->len),
				text_count(tasks->len).text, text);
	return &choice->report;
}

/* It opens on the one that `pid` has selected. */
static void opened(struct view *view)
{
	const GArray *tasks = ((struct choice_report *)view->listing.report)->tasks;
	const task_id selected = session_task(view->session);

	for (guint i = 0; i < tasks->len; i++)
		if (g_array_index(tasks, task_id, i) == selected)
			listing_select_index(&view->listing, i);
}

static void release(struct view *view)
{
	g_free(((struct choice_view *)view)->text);
}

struct view *choice_view_new(struct browser *browser, const char *text)
{
	static const struct view_type type = { .load = load, .opened = opened, .clear = release };
	struct choice_view *choice = view_new(browser, &type, sizeof(*choice), NULL);

	choice->text = g_strdup(text);
	return &choice->view;
}
