#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/effect.h"
#include "query/reports/reports.h"

enum {
	EVENT,
	TIME,
	PID,
	TID,
	COMM,
	TYPE,
	KIND,
	DETAIL,
	EFFECT,
	GROUP,
	SYNTHESIZED,
	FIXUP,
	PATH
};

static const struct column columns[] = {
	[EVENT] = { "event", N_("EVENT") },
	[TIME] = { "time", N_("TIME") },
	[PID] = { "pid", NULL },
	[TID] = { "tid", N_("TID") },
	[COMM] = { "comm", N_("NAME") },
	[TYPE] = { "type", N_("TYPE") },
	[KIND] = { "kind", NULL },
	[DETAIL] = { "detail", N_("DETAIL") },
	[EFFECT] = { "effect", N_("EFFECT") },
	[GROUP] = { "group", NULL },
	[SYNTHESIZED] = { "synthesized", NULL },
	[FIXUP] = { "fixup", NULL },
	[PATH] = { "path", NULL },
};

struct events {
	struct report report;
	struct model *model;
	struct symbols *symbols;
	GArray *selected; /* NULL for all */
};

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct events *events = (struct events *)report;
	struct model *model = events->model;
	const event_id event =
		events->selected ? g_array_index(events->selected, event_id, index) : index + 1;
	const struct phase *phase = model_event_phase(model, event);
	const enum event_kind kind = model_event_kind(model, event);
	const enum fixup_kind fixup = model_event_fixup(model, event);
	struct record record;

	row->link = (struct link){ .event = event, .task = phase->task };
	if (row->link_only)
		return;
	recording_prefetch(model_recording(model), event + 4);
	recording_read(model_recording(model), event, &record);
	row->cells[EVENT] = cell_event(event);
	row->cells[TIME] = cell_time(record.time);
	row->cells[PID] = cell_if(record.pid != -1, cell_id(record.pid));
	row->cells[TID] = cell_if(record.pid != -1, cell_id(record.tid));
	row->cells[COMM] = cell_text(phase->comm);
	row->cells[TYPE] = record_type_name(record.type) ? cell_text(record_type_name(record.type))
							 : cell_printf(row, "TYPE_%u", record.type);
	effect_append_detail(row_compose(row), model, events->symbols, event, &record);
	row->cells[DETAIL] = cell_composed(row);
	effect_append(row_compose(row), model, event, &record);
	row->cells[EFFECT] = cell_composed(row);
	if (kind == EVENT_LOST || !fixup_is_harmless(fixup))
		row->mark = MARK_WARNING;
	else if (kind == EVENT_CALL || kind == EVENT_OTHER)
		row->mark = MARK_FAINT;

	if (row->audience == FOR_JSON) {
		row->cells[KIND] = cell_text(describe_event_key(kind));
		row->cells[GROUP] = cell_if(phase->group, cell_id(phase->group));
		row->cells[SYNTHESIZED] = cell_flag(record.synthesized);
		row->cells[FIXUP] = cell_text(describe_fixup_key(fixup));
		row->cells[PATH] = cell_path(row, model, model_event_map(model, event));
	}
}

static void clear(struct report *report)
{
	g_clear_pointer(&((struct events *)report)->selected, g_array_unref);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

struct report *report_events(struct session *session, const char *arguments G_GNUC_UNUSED,
			     GError **error)
{
	GArray *selected = session_filter(session) ? session_select(session, false, error) : NULL;

	if (session_filter(session) && !selected)
		return NULL;

	struct events *events = report_new(&type, sizeof *events);

	events->model = session_model(session);
	events->symbols = session_symbols(session);
	events->selected = selected;
	events->report.row_count = selected ? selected->len : model_totals(events->model)->events;
	events->report.title = g_strdup(_("Events"));
	events->report.note = filter_note(session);
	return &events->report;
}
