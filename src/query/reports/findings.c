#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "findings/findings.h"
#include "query/reports/reports.h"

enum {
	KIND,
	SEVERITY,
	SAMPLES,
	EVENT,
	PID,
	ADDRESS,
	MESSAGE,
	REMEDY,
	PROCESSES,
	PROSE,
};

static const struct column columns[] = {
	[KIND] = { "kind", NULL },
	[SEVERITY] = { "severity", N_("SEVERITY") },
	[SAMPLES] = { "samples", N_("SAMPLES") },
	[EVENT] = { "event", N_("EVENT") },
	[PID] = { "pid", NULL },
	[ADDRESS] = { "address", NULL },
	[MESSAGE] = { "message", NULL },
	[REMEDY] = { "remedy", NULL },
	[PROCESSES] = { "processes", NULL },
	[PROSE] = { NULL, N_("FINDING") },
};

struct findings_report {
	struct report report;
	const struct model *model;
	struct findings *findings; /* a copy: the session replaces its own as events arrive */
};

static struct json_object *list_processes(const struct finding *finding)
{
	g_autoptr(GArray) shares = finding_shares(finding);
	struct json_object *list = json_object_new_array();

	for (unsigned i = 0; i < shares->len; i++) {
		const struct finding_share *share = &g_array_index(shares, struct finding_share, i);

		if (share->pid == -1)
			continue;

		struct json_object *item = json_object_new_object();

		json_object_object_add(item, "pid", json_object_new_int(share->pid));
		json_object_object_add(item, "comm", json_text(share->comm));
		json_object_object_add(item, "event", json_object_new_uint64(share->event));
		json_object_object_add(item, "count", json_object_new_uint64(share->count));
		json_object_array_add(list, item);
	}
	return list;
}

static void fill_for_json(const struct finding *finding, struct row *row)
{
	row->cells[KIND] = cell_text(finding_kind_key(finding->kind));
	row->cells[SEVERITY] = cell_text(finding->is_warning ? "warning" : "note");
	row->cells[PID] = cell_if(finding->pid != -1, cell_id(finding->pid));
	row->cells[ADDRESS] = cell_if(finding->address, cell_address(finding->address));
	row->cells[MESSAGE] = cell_text(finding->message);
	row->cells[REMEDY] = cell_text(finding->remedy);
	row->cells[PROCESSES] = cell_json(list_processes(finding));
}

static void fill_for_people(const struct finding *finding, struct row *row)
{
	const char *key = finding_kind_key(finding->kind);

	/* TRANSLATORS: how much a finding matters. */
	row->cells[SEVERITY] = cell_text(finding->is_warning ? _("warning") : _("note"));
	/* TRANSLATORS: a finding's keyword, its cause, and what to do about it. */
	row->cells[PROSE] = finding->remedy ? cell_printf(row, _("%s: %s Remedy: %s"), key,
							  finding->message, finding->remedy)
					    : cell_printf(row, "%s: %s", key, finding->message);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct findings_report *list = (struct findings_report *)report;
	const struct finding *finding = findings_get(list->findings, index);

	row->cells[SAMPLES] = cell_count(finding->samples);
	row->cells[EVENT] = cell_event(finding->event);
	if (row->audience == FOR_JSON)
		fill_for_json(finding, row);
	else
		fill_for_people(finding, row);
	row->link = (struct link){
		.event = finding->event,
		.task = model_event_phase(list->model, finding->event)->task,
		.address = finding->address,
	};
	row->mark = finding->is_warning ? MARK_WARNING : MARK_FAINT;
}

static void clear(struct report *report)
{
	findings_free(((struct findings_report *)report)->findings);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .wraps_last = true, .fill = fill,
					 .clear = clear };

struct report *report_findings(struct session *session, const char *arguments G_GNUC_UNUSED,
			       GError **error)
{
	const struct findings *findings = session_findings(session, error);

	if (!findings)
		return NULL;

	struct findings_report *list = report_new(&type, sizeof *list);

	list->model = session_model(session);
	list->findings = findings_copy(findings);
	list->report.row_count = findings_count(findings);
	list->report.title = g_strdup(_("Findings, worst first"));
	if (!findings_warning_count(findings))
		list->report.note = g_strdup(_("No warnings."));
	return &list->report;
}
