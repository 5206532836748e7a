/* Three kinds of row: samples with another owner, one task's maps, and other processes' counts. */
#include "config.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/order.h"
#include "model/sample.h"
#include "query/describe.h"
#include "query/lookup.h"
#include "query/reports/diff.h"

enum {
	WHAT = DIFF_COLUMN_COUNT,
	PID,
	RULES,
	SAMPLES,
	OTHER_PATH,
	MAPS,
	OTHER_MAPS,
	MESSAGE
};

static const struct column columns[] = {
	DIFF_COLUMNS,
	[WHAT] = { "what", NULL },
	[PID] = { "pid", NULL },
	[RULES] = { "rules", NULL },
	[SAMPLES] = { "samples", NULL },
	[OTHER_PATH] = { "other_path", NULL },
	[MAPS] = { "maps", NULL },
	[OTHER_MAPS] = { "other_maps", NULL },
	[MESSAGE] = { "message", N_("DIFFERENCE") },
};

/* The samples of one process that one file owns here, and another there. */
struct dispute {
	uint64_t key;
	map_id owners[2];
	task_id task;
	event_id first;
	uint64_t samples;
};

struct process {
	task_id task;
	uint32_t counts[2];
};

struct compare {
	struct report report;
	struct model *models[2];
	task_id task;
	GPtrArray *disputes;
	GArray *differences;
	GArray *processes;
};

static const char *rules_name(const struct compare *compare, int side)
{
	return rules_names[model_rules(compare->models[side])];
}

static void fill_dispute(const struct compare *compare, const struct dispute *dispute,
			 struct row *row)
{
	g_autofree char *label = task_label(compare->models[0], dispute->task, dispute->first);

	row->cells[WHAT] = cell_text("samples");
	row->cells[DIFF_EVENT] = cell_event(dispute->first);
	row->cells[DIFF_PATH] = cell_path(row, compare->models[0], dispute->owners[0]);
	row->cells[OTHER_PATH] = cell_path(row, compare->models[1], dispute->owners[1]);
	row->cells[SAMPLES] = cell_count(dispute->samples);
	row->cells[MESSAGE] =
		cell_printf(row,
			    ngettext("%s sample of %s: under %s, %s",
				     "%s samples of %s: under %s, %s", dispute->samples),
			    text_count(dispute->samples).text, label, rules_name(compare, 1),
			    describe_map_name(compare->models[1], dispute->owners[1]));
	row->link = (struct link){ .event = dispute->first, .task = dispute->task };
	row->mark = MARK_WARNING;
}

static void fill_difference(const struct compare *compare, const struct difference *difference,
			    struct row *row)
{
	diff_fill(row, compare->models[difference->is_second], difference);
	row->cells[WHAT] = cell_text("map");
	row->cells[RULES] = cell_text(rules_name(compare, difference->is_second));
	/* TRANSLATORS: %s names a set of rules, such as "perf". */
	row->cells[MESSAGE] = cell_printf(row, _("only under %s"), row->cells[RULES].text);
}

static void fill_process(const struct compare *compare, const struct process *process,
			 struct row *row)
{
	g_autofree char *label = task_label(compare->models[0], process->task, UINT32_MAX);

	row->cells[WHAT] = cell_text("process");
	row->cells[MAPS] = cell_count(process->counts[0]);
	row->cells[OTHER_MAPS] = cell_count(process->counts[1]);
	row->cells[MESSAGE] =
		cell_printf(row,
			    ngettext("%s has %u map; under %s, %u", "%s has %u maps; under %s, %u",
				     process->counts[0]),
			    label, process->counts[0], rules_name(compare, 1), process->counts[1]);
	row->link = (struct link){ .task = process->task };
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct compare *compare = (struct compare *)report;
	const size_t first_difference = compare->disputes->len;
	const size_t first_process = first_difference + compare->differences->len;

	if (index < first_difference)
		fill_dispute(compare, compare->disputes->pdata[index], row);
	else if (index < first_process)
		fill_difference(compare,
				&g_array_index(compare->differences, struct difference,
					       index - first_difference),
				row);
	else
		fill_process(
			compare,
			&g_array_index(compare->processes, struct process, index - first_process),
			row);

	const task_id task = row->link.task ? row->link.task : compare->task;

	row->cells[PID] = cell_id(model_task(compare->models[0], task)->pid);
}

static void clear(struct report *report)
{
	struct compare *compare = (struct compare *)report;

	g_ptr_array_unref(compare->disputes);
	g_clear_pointer(&compare->differences, g_array_unref);
	g_array_unref(compare->processes);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

static void count_dispute(struct compare *compare, GHashTable *known, struct dispute wanted)
{
	wanted.key = hash_mix(hash_mix(hash_mix(0, wanted.task),
				       model_map(compare->models[0], wanted.owners[0])->file),
			      model_map(compare->models[1], wanted.owners[1])->file);

	struct dispute *dispute = g_hash_table_lookup(known, &wanted);

	if (!dispute) {
		dispute = g_memdup2(&wanted, sizeof wanted);
		g_hash_table_add(known, dispute);
		g_ptr_array_add(compare->disputes, dispute);
	}
	dispute->samples++;
}

static int compare_disputes(const void *a, const void *b)
{
	const uint64_t first = (*(const struct dispute *const *)a)->samples;
	const uint64_t second = (*(const struct dispute *const *)b)->samples;

	return ORDER(second, first);
}

/* Of the process of @only, or of all if that is 0. */
static bool find_disputes(struct compare *compare, task_id only, const struct progress *progress,
			  GError **error)
{
	const struct model *model = compare->models[0];
	const event_id count =
		MIN(model_totals(model)->events, model_totals(compare->models[1])->events);
	g_autoptr(GHashTable) known = g_hash_table_new(hash_u64, g_int64_equal);

	for (event_id event = 1; event <= count; event++) {
		if (!progress_step(progress, N_("comparing"), event, count, error))
			return false;
		if (model_event_kind(model, event) != EVENT_SAMPLE ||
		    model_event_kind(compare->models[1], event) != EVENT_SAMPLE)
			continue;

		const map_id ours = model_event_map(model, event);
		const map_id theirs = model_event_map(compare->models[1], event);

		if (same_owner(model, ours, compare->models[1], theirs))
			continue;

		const struct dispute dispute = {
			.owners = { ours, theirs },
			.task = model_task(model, model_event_phase(model, event)->task)->leader,
			.first = event,
		};

		if (!only || dispute.task == model_task(model, only)->leader)
			count_dispute(compare, known, dispute);
	}
	g_ptr_array_sort(compare->disputes, compare_disputes);
	return true;
}

static struct side side_of(const struct compare *compare, int side, task_id ours, event_id cursor)
{
	struct model *model = compare->models[side];
	const task_id task =
		side ? task_counterpart(compare->models[0], ours, model, cursor) : ours;

	return (struct side){ model, model_task_phase(model, task, cursor)->group,
			      task_moment(model, task, cursor) };
}

static void find_processes(struct compare *compare, event_id cursor)
{
	const struct model *model = compare->models[0];

	for (task_id task = 1;
	     task <= model_totals(model)->tasks && model_task(model, task)->born <= cursor;
	     task++) {
		struct process process = { .task = task };

		if (model_task(model, task)->leader != task || task == compare->task)
			continue;
		for (int i = 0; i < 2; i++) {
			const struct side side = side_of(compare, i, task, cursor);

			process.counts[i] = model_piece_count(side.model, side.group, side.event);
		}
		if (process.counts[0] != process.counts[1])
			g_array_append_val(compare->processes, process);
	}
}

struct report *report_compare(struct session *session, const char *arguments, GError **error)
{
	const struct place place = session_place(session);
	enum rules_id rules;

	if (!lookup_rules(arguments, &rules, error))
		return NULL;

	struct compare *compare = report_new(&type, sizeof *compare);

	compare->task = session_task(session);
	compare->disputes = g_ptr_array_new_with_free_func(g_free);
	compare->processes = g_array_new(FALSE, FALSE, sizeof(struct process));
	compare->models[0] = session_model(session);
	compare->models[1] = session_model_under(session, rules, error);
	if (!compare->models[1] ||
	    !find_disputes(compare, place.task, session_progress(session), error)) {
		report_free(&compare->report);
		return NULL;
	}
	compare->differences = difference_find(side_of(compare, 0, compare->task, place.cursor),
					       side_of(compare, 1, compare->task, place.cursor));
	if (!place.task)
		find_processes(compare, place.cursor);

	g_autofree char *label = task_label(compare->models[0], compare->task, place.cursor);

	compare->report.row_count =
		compare->disputes->len + compare->differences->len + compare->processes->len;
	compare->report.title =
		g_strdup_printf(_("Maps of %s at #%u under %s (-) and under %s (+)"), label,
				place.cursor, rules_name(compare, 0), rules_name(compare, 1));
	if (!compare->report.row_count)
		compare->report.note =
			g_strdup(_("The maps are the same, and so are the owners of the samples."));
	else if (!compare->disputes->len)
		compare->report.note = g_strdup(_("No sample has another owner."));
	return &compare->report;
}
