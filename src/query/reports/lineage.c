#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/reports/reports.h"

enum {
	EVENT,
	TIME,
	PID,
	TID,
	COMM,
	KIND,
	GROUP,
	PTID,
	MAPS_CLONED,
	INFERRED,
	WHAT
};

static const struct column columns[] = {
	[EVENT] = { "event", N_("EVENT") },
	[TIME] = { "time", N_("TIME") },
	[PID] = { "pid", NULL },
	[TID] = { "tid", N_("TID") },
	[COMM] = { "comm", N_("NAME") },
	[KIND] = { "kind", NULL },
	[GROUP] = { "group", N_("GROUP") },
	[PTID] = { "ptid", NULL },
	[MAPS_CLONED] = { "maps_cloned", NULL },
	[INFERRED] = { "inferred", NULL },
	[WHAT] = { "description", N_("WHAT HAPPENED") },
};

struct lineage {
	struct report report;
	const struct model *model;
	GArray *phases; /* of phase_id: births and execs, newest first */
};

static struct cell describe_birth(struct row *row, const struct model *model,
				  const struct phase *phase, uint32_t cloned)
{
	const struct task *task = model_task(model, phase->task);
	g_autofree char *parent = task_label(model, task->parent, task->forked);

	if (!task->parent)
		return cell_text(_("first seen; its parent is not recorded"));
	if (task->birth == BIRTH_SYNTHESIZED)
		return cell_printf(
			row,
			ngettext(
				"older than the recording: synthesized fork from %s, %s map cloned",
				"older than the recording: synthesized fork from %s, %s maps "
				"cloned",
				cloned),
			parent, text_count(cloned).text);
	if (model_group(model, phase->group)->task != phase->task)
		return cell_printf(row,
				   task->birth == BIRTH_THREAD
					   ? _("thread created by %s, sharing its group")
					   : _("cloned from %s, sharing its group"),
				   parent);
	return cell_printf(
		row,
		ngettext("forked from %s, %s map cloned", "forked from %s, %s maps cloned", cloned),
		parent, text_count(cloned).text);
}

static struct cell describe_exec(struct row *row, const struct model *model,
				 const struct phase *phase)
{
	const bool is_new_group = phase->group != model_phase(model, phase->previous)->group;

	if (phase->cause == PHASE_INFERRED_EXEC)
		return cell_printf(row, _("exec of %s (inferred), in a new group"), phase->comm);
	return cell_printf(row,
			   is_new_group ? _("exec of %s, in a new group")
					: _("exec of %s, keeping the old maps"),
			   phase->comm);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct lineage *lineage = (struct lineage *)report;
	const struct model *model = lineage->model;
	const struct phase *phase = model_phase(
		model, g_array_index(lineage->phases, phase_id, report->row_count - 1 - index));
	const struct task *task = model_task(model, phase->task);
	const struct group *group = model_group(model, phase->group);
	const bool is_birth = phase->cause == PHASE_BIRTH;
	const event_id event = is_birth && task->forked ? task->forked : phase->since;
	const uint32_t cloned = group->task == phase->task ? group->inherited : 0;
	struct record record;

	recording_read(model_recording(model), event, &record);
	row->cells[EVENT] = cell_event(event);
	row->cells[TIME] = cell_time(record.time);
	row->cells[PID] = cell_id(task->pid);
	row->cells[TID] = cell_id(task->tid);
	row->cells[COMM] = cell_text(phase->comm);
	row->cells[KIND] = cell_text(is_birth ? describe_birth_key(task->birth) : "exec");
	row->cells[GROUP] = cell_id(phase->group);
	row->cells[PTID] =
		cell_if(is_birth && task->parent, cell_id(model_task(model, task->parent)->tid));
	row->cells[MAPS_CLONED] = cell_if(is_birth, cell_count(cloned));
	row->cells[INFERRED] = cell_flag(phase->cause == PHASE_INFERRED_EXEC);
	row->cells[WHAT] = is_birth ? describe_birth(row, model, phase, cloned)
				    : describe_exec(row, model, phase);
	row->link = (struct link){ .event = event, .task = phase->task };
}

static void clear(struct report *report)
{
	g_array_unref(((struct lineage *)report)->phases);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .wraps_last = true, .fill = fill,
					 .clear = clear };

static void add_life(struct lineage *lineage, task_id task, event_id until)
{
	const struct phase *phase;

	for (phase_id id = model_task(lineage->model, task)->last_phase; id; id = phase->previous) {
		phase = model_phase(lineage->model, id);
		if (phase->cause == PHASE_BIRTH ||
		    (phase->cause != PHASE_RENAME && phase->since <= until))
			g_array_append_val(lineage->phases, id);
		if (phase->cause == PHASE_BIRTH)
			return;
	}
}

struct report *report_lineage(struct session *session, const char *arguments G_GNUC_UNUSED,
			      GError **error G_GNUC_UNUSED)
{
	struct lineage *lineage = report_new(&type, sizeof *lineage);
	const struct model *model = lineage->model = session_model(session);
	event_id until = session_place(session).cursor;
	g_autofree char *label = task_label(model, session_task(session), until);

	lineage->phases = g_array_new(FALSE, FALSE, sizeof(phase_id));
	for (task_id task = session_task(session); task; task = model_task(model, task)->parent) {
		add_life(lineage, task, until);
		until = model_task(model, task)->forked;
	}
	lineage->report.row_count = lineage->phases->len;
	lineage->report.title = g_strdup_printf(_("Lineage of %s"), label);
	return &lineage->report;
}
