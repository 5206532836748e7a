#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "query/advice.h"
#include "query/describe.h"
#include "query/reports/reports.h"

enum {
	FILE_NAME,
	FORM,
	COMPRESSED,
	WRITER,
	COMMAND_LINE,
	HOST,
	KERNEL,
	ARCH,
	CPUS,
	START,
	END,
	SPAN,
	EVENTS,
	RECORDS,
	RECORDS_TEXT,
	PERF_EVENTS,
	PERF_EVENTS_TEXT,
	SAMPLES,
	RULES,
	TASKS,
	PROCESSES,
	GROUPS,
	MAPS,
	FILES,
	MAPS_CLONED,
	FIXUPS,
	FIXUP_KINDS_JSON,
	FIXUP_KINDS_TEXT,
	LOST,
	CUT_SHORT,
	SEES_UNMAPS,
	SEES_DATA_MAPS,
	CAN_TELL,
	CANNOT_TELL,
	ADVICE,
};

static const struct column columns[] = {
	[FILE_NAME] = { "file", N_("recording") },
	[FORM] = { "form", NULL },
	[COMPRESSED] = { "compressed", NULL },
	[WRITER] = { "writer", N_("writer") },
	[COMMAND_LINE] = { "command_line", N_("command") },
	[HOST] = { "host", N_("host") },
	[KERNEL] = { "kernel", N_("kernel") },
	[ARCH] = { "arch", N_("architecture") },
	[CPUS] = { "cpus", N_("CPUs") },
	[START] = { "start", NULL },
	[END] = { "end", NULL },
	[SPAN] = { NULL, N_("span") },
	[EVENTS] = { "events", N_("events") },
	[RECORDS] = { "records", NULL },
	[RECORDS_TEXT] = { NULL, N_("records") },
	[PERF_EVENTS] = { "perf_events", NULL },
	[PERF_EVENTS_TEXT] = { NULL, N_("perf events") },
	[SAMPLES] = { "samples", N_("samples") },
	[RULES] = { "rules", N_("rules") },
	[TASKS] = { "tasks", N_("tasks") },
	[PROCESSES] = { "processes", N_("processes") },
	[GROUPS] = { "groups", N_("map groups") },
	[MAPS] = { "maps", N_("maps") },
	[FILES] = { "files", N_("files") },
	[MAPS_CLONED] = { "maps_cloned", N_("maps cloned") },
	[FIXUPS] = { "fixups", N_("fixups") },
	[FIXUP_KINDS_JSON] = { "fixup_kinds", NULL },
	[FIXUP_KINDS_TEXT] = { NULL, "" },
	[LOST] = { "lost", N_("records lost") },
	[CUT_SHORT] = { "cut_short", NULL },
	[SEES_UNMAPS] = { "sees_unmaps", NULL },
	[SEES_DATA_MAPS] = { "sees_data_maps", NULL },
	[CAN_TELL] = { "can_tell", N_("can tell") },
	[CANNOT_TELL] = { "cannot_tell", N_("cannot tell") },
	[ADVICE] = { "advice", N_("to see all") },
};

struct summary {
	struct report report;
	const struct model *model;
};

/* A list that people read as "MMAP2 12, COMM 3", and JSON has as an object. */
struct counts {
	struct json_object *json;
	GString *text;
};

static struct counts start_counts(struct row *row)
{
	return (struct counts){ json_object_new_object(), row_compose(row) };
}

static void add_count(struct counts counts, const char *key, const char *name, uint64_t count)
{
	json_object_object_add(counts.json, key, json_object_new_uint64(count));
	if (count)
		g_string_append_printf(counts.text, "%s%s %s", counts.text->len ? ", " : "", name,
				       text_count(count).text);
}

static void fill_source(struct row *row, const struct recording *recording)
{
	const struct recording_source *source = recording_source(recording);
	const struct recording_info *info = recording_info(recording);

	row->cells[FILE_NAME] = cell_text(source->name);
	row->cells[FORM] = cell_text(source->form);
	row->cells[COMPRESSED] = cell_flag(source->compressed);
	row->cells[CUT_SHORT] = cell_flag(source->cut_short);
	row->cells[WRITER] = cell_text(info->writer);
	row->cells[COMMAND_LINE] = cell_text(info->command_line);
	row->cells[HOST] = cell_text(info->hostname);
	row->cells[KERNEL] = cell_text(info->kernel_release);
	row->cells[ARCH] = cell_text(info->arch);
	row->cells[CPUS] = cell_if(info->cpus, cell_count(info->cpus));
}

static void fill_span(struct row *row, const struct recording *recording, event_id events)
{
	const uint64_t start = recording_clock(recording, recording_first_timed(recording));
	const uint64_t end = recording_clock(recording, events);
	GString *text = row_compose(row);

	if (!start || end < start)
		return;
	row->cells[START] = cell_time(start);
	row->cells[END] = cell_time(end);
	describe_duration(text, end - start);
	g_string_append(text, ": ");
	describe_time(text, start);
	g_string_append(text, " - ");
	describe_time(text, end);
	row->cells[SPAN] = cell_composed(row);
}

static void fill_records(struct row *row, const struct recording *recording)
{
	const uint32_t always = 1 << PERF_RECORD_MMAP | 1 << PERF_RECORD_MMAP2 |
				1 << PERF_RECORD_COMM | 1 << PERF_RECORD_FORK |
				1 << PERF_RECORD_EXIT | 1 << PERF_RECORD_SAMPLE;
	const struct counts counts = start_counts(row);

	for (uint32_t type = 1; type < RECORD_ATTR; type++) {
		g_autofree char *unknown = g_strdup_printf("TYPE_%u", type);
		const char *name = record_type_name(type) ? record_type_name(type) : unknown;

		if (recording_type_count(recording, type) || ((uint64_t)always >> type & 1))
			add_count(counts, name, name, recording_type_count(recording, type));
	}
	row->cells[RECORDS] = cell_json(counts.json);
	row->cells[RECORDS_TEXT] = cell_composed(row);
}

static void fill_perf_events(struct row *row, const struct model *model)
{
	const struct recording *recording = model_recording(model);
	struct json_object *names = json_object_new_array();
	GString *text = row_compose(row);
	unsigned for_replay = 0;

	for (unsigned i = 0; i < recording_attr_count(recording); i++) {
		const char *name = recording_attr(recording, i)->name;

		json_object_array_add(names, json_text(name));
		if (model_attr_serves_replay(model, i))
			for_replay++;
		else
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
	}
	if (for_replay) {
		g_string_append(text, text->len ? ", " : "");
		g_string_append_printf(text,
				       ngettext("%u tracepoint for exact replay",
						"%u tracepoints for exact replay", for_replay),
				       for_replay);
	}
	row->cells[PERF_EVENTS] = cell_json(names);
	row->cells[PERF_EVENTS_TEXT] = cell_composed(row);
}

/* Not the kernel's maps, nor the blank of a task that is only named, such as a parent. */
static bool is_address_space(const struct group *group)
{
	return group->task && group->origin != GROUP_UNUSED &&
	       (group->first_map || group->inherited);
}

static void fill_model(struct row *row, const struct model *model)
{
	const struct model_totals *totals = model_totals(model);
	const struct rules *rules = rules_get(model_rules(model));
	const struct counts kinds = start_counts(row);
	uint64_t processes = 0, groups = 0, maps = 0, fixups = 0;

	for (task_id task = 1; task <= totals->tasks; task++)
		processes += model_task(model, task)->leader == task;
	for (group_id group = 1; group <= totals->groups; group++)
		groups += is_address_space(model_group(model, group));
	for (file_id file = 1; file <= totals->files; file++)
		maps += model_file(model, file)->map_count;
	for (enum fixup_kind kind = FIXUP_KINDS - 1; kind > FIXUP_NONE; kind--) {
		add_count(kinds, describe_fixup_key(kind), describe_fixup_kind(kind),
			  totals->fixups[kind]);
		fixups += totals->fixups[kind];
	}
	row->cells[FIXUP_KINDS_JSON] = cell_json(kinds.json);
	row->cells[FIXUP_KINDS_TEXT] = cell_composed(row);
	row->cells[RULES] = row->audience == FOR_JSON
				    ? cell_text(rules_names[model_rules(model)])
				    : cell_printf(row, "%s: %s", rules_names[model_rules(model)],
						  _(rules->description));
	row->cells[EVENTS] = cell_count(totals->events);
	row->cells[SAMPLES] = cell_count(totals->kinds[EVENT_SAMPLE]);
	row->cells[TASKS] = cell_count(totals->tasks);
	row->cells[PROCESSES] = cell_count(processes);
	row->cells[GROUPS] = cell_count(groups);
	row->cells[MAPS] = cell_count(maps);
	row->cells[FILES] = cell_count(totals->files);
	row->cells[MAPS_CLONED] = cell_count(totals->maps_cloned);
	row->cells[FIXUPS] = cell_count(fixups);
	row->cells[LOST] = cell_if(totals->records_lost || row->audience == FOR_JSON,
				   cell_count(totals->records_lost));
}

static void add_line_if(GString *lines, bool condition, const char *line)
{
	if (condition)
		g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", line);
}

static void fill_limits(struct row *row, const struct model *model)
{
	const struct model_totals *totals = model_totals(model);
	const struct recording *recording = model_recording(model);
	const bool follows_kernel = rules_get(model_rules(model))->follow_kernel;
	GString *lines = row_compose(row);

	add_line_if(lines, true,
		    totals->sees_data_maps ? _("where code and data were mapped")
					   : _("where code was mapped"));
	add_line_if(lines, totals->sees_unmaps, _("when memory was unmapped"));
	add_line_if(lines, totals->sees_remaps, _("where mremap moved memory"));
	row->cells[CAN_TELL] = cell_composed_lines(row);

	lines = row_compose(row);
	add_line_if(lines, !totals->sees_data_maps,
		    _("where data was mapped, or when code lost its permission to run (perf record "
		      "-d)"));
	add_line_if(lines, !totals->sees_unmaps,
		    _("when memory was unmapped (munmap): an owner is the last one announced"));
	add_line_if(lines, !totals->sees_remaps,
		    _("where mremap moved memory, what MADV_DONTFORK kept from a child, or which "
		      "processes share memory (CLONE_VM)"));
	add_line_if(lines, totals->skips_calls,
		    _("the calls that the kernel left out: perf record -F samples tracepoints too, "
		      "so set the rate as in -e cpu-clock/freq=999/"));
	add_line_if(lines, totals->records_lost,
		    _("what the lost records said: owners from before a loss are doubtful"));
	add_line_if(lines, totals->has_closing_snapshot,
		    _("what was mapped at the start: owners from the snapshot taken at the end are "
		      "inferred"));
	add_line_if(
		lines, !recording_samples(recording, PERF_SAMPLE_TIME),
		_("when anything happened: it has no times, and events are in the file's order"));
	add_line_if(lines, recording_source(recording)->cut_short,
		    _("what happened after the place where the file is cut short or damaged"));
	row->cells[CANNOT_TELL] = cell_composed_lines(row);

	row->cells[SEES_UNMAPS] = cell_flag(totals->sees_unmaps);
	row->cells[SEES_DATA_MAPS] = cell_flag(totals->sees_data_maps);
	if (follows_kernel &&
	    !(totals->sees_unmaps && totals->sees_remaps && totals->sees_data_maps))
		row->cells[ADVICE] = cell_text(ADVICE_EXACT_RECORDING);
}

static void fill(struct report *report, size_t index G_GNUC_UNUSED, struct row *row)
{
	const struct model *model = ((struct summary *)report)->model;
	const struct recording *recording = model_recording(model);

	fill_source(row, recording);
	fill_span(row, recording, model_totals(model)->events);
	fill_records(row, recording);
	fill_perf_events(row, model);
	fill_model(row, model);
	fill_limits(row, model);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .is_sheet = true, .fill = fill };

struct report *report_summary(struct session *session, const char *arguments G_GNUC_UNUSED,
			      GError **error G_GNUC_UNUSED)
{
	struct summary *summary = report_new(&type, sizeof *summary);

	summary->model = session_model(session);
	summary->report.row_count = 1;
	summary->report.title = g_strdup(_("Summary"));
	return &summary->report;
}
