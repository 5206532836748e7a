#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/reports/reports.h"
#include "symbols/symbols.h"

enum {
	EVENT,
	TIME,
	PID,
	TID,
	COMM,
	EVENT_NAME,
	PERIOD,
	MODE,
	IP,
	PATH,
	NAME,
	SYMBOL,
	TRUST,
	INFERRED,
	ADDR,
	ADDR_PATH
};

#define INSTRUCTION_COLUMNS                                                                        \
	[EVENT] = { "event", N_("EVENT") }, [TIME] = { "time", N_("TIME") },                       \
	[PID] = { "pid", NULL }, [TID] = { "tid", N_("TID") }, [COMM] = { "comm", N_("NAME") },    \
	[EVENT_NAME] = { "event_name", N_("PERF EVENT") }, [PERIOD] = { "period", N_("PERIOD") },  \
	[MODE] = { "mode", NULL }, [IP] = { "ip", N_("IP") }, [PATH] = { "path", N_("FILE") },     \
	[NAME] = { NULL, N_("SYMBOL") }, [SYMBOL] = { "symbol", NULL },                            \
	[TRUST] = { "trust", NULL }, [INFERRED] = { "inferred", NULL }

static const struct column plain_columns[] = {
	INSTRUCTION_COLUMNS,
	[ADDR] = { "addr", NULL },
	[ADDR_PATH] = { "addr_path", NULL },
};

static const struct column data_columns[] = {
	INSTRUCTION_COLUMNS,
	[ADDR] = { "addr", N_("DATA") },
	[ADDR_PATH] = { "addr_path", N_("DATA OWNER") },
};

struct samples {
	struct report report;
	struct model *model;
	struct symbols *symbols;
	GArray *selected;
};

static struct cell cell_owner(struct row *row, const struct model *model,
			      const struct location *location)
{
	const struct cell path = cell_path(row, model, location->piece.map);

	return location->inferred && row->audience == FOR_PEOPLE
		       ? cell_printf(row, _("%s (inferred)"), path.text)
		       : path;
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct samples *samples = (struct samples *)report;
	struct model *model = samples->model;
	const event_id event = g_array_index(samples->selected, event_id, index);
	const struct phase *phase = model_event_phase(model, event);
	struct record record;

	recording_prefetch(model_recording(model), event + 4);
	recording_read(model_recording(model), event, &record);
	row->cells[EVENT] = cell_event(event);
	if (record.type != PERF_RECORD_SAMPLE) /* the file has shrunk */
		return;

	const struct location instruction = sample_instruction(model, event, &record);

	row->link = (struct link){ event, phase->task, instruction.piece, instruction.address };
	if (row->link_only)
		return;

	const struct location data = sample_data(model, event, &record);
	const struct name name = symbols_name(samples->symbols, model, &instruction);

	row->cells[TIME] = cell_time(record.time);
	row->cells[PID] = cell_if(attr_samples(record.attr, PERF_SAMPLE_TID), cell_id(record.pid));
	row->cells[TID] = cell_if(attr_samples(record.attr, PERF_SAMPLE_TID), cell_id(record.tid));
	row->cells[COMM] = cell_text(phase->comm);
	row->cells[EVENT_NAME] = cell_text(record.attr->name);
	row->cells[PERIOD] = cell_count(record.sample.period);
	row->cells[MODE] = cell_text(describe_mode(record.mode));
	row->cells[IP] = cell_address(instruction.address);
	row->cells[PATH] = cell_owner(row, model, &instruction);
	row->cells[SYMBOL] = cell_text(name.text);
	row->cells[TRUST] = cell_text(trust_key(name.trust));
	row->cells[INFERRED] = cell_flag(instruction.inferred);
	if (name.text && row->audience == FOR_PEOPLE) {
		name_append(row_compose(row), &name);
		row->cells[NAME] = cell_composed(row);
	}
	if (data.address) {
		row->cells[ADDR] = cell_address(data.address);
		row->cells[ADDR_PATH] = cell_owner(row, model, &data);
	}
	row->mark = instruction.piece.map ? MARK_NONE : MARK_WARNING;
}

static void clear(struct report *report)
{
	g_array_unref(((struct samples *)report)->selected);
}

static const struct report_type plain_type = { REPORT_COLUMNS(plain_columns), .fill = fill,
					       .clear = clear };
static const struct report_type data_type = { REPORT_COLUMNS(data_columns), .fill = fill,
					      .clear = clear };

struct report *report_samples(struct session *session, const char *arguments G_GNUC_UNUSED,
			      GError **error)
{
	GArray *selected = session_select(session, true, error);

	if (!selected)
		return NULL;

	const bool has_data = recording_samples(session_recording(session), PERF_SAMPLE_ADDR);
	struct samples *samples = report_new(has_data ? &data_type : &plain_type, sizeof *samples);

	samples->model = session_model(session);
	samples->symbols = session_symbols(session);
	samples->selected = selected;
	samples->report.row_count = selected->len;
	samples->report.title = g_strdup(_("Samples"));
	samples->report.note = filter_note(session);
	if (!selected->len && !samples->report.note)
		samples->report.note = g_strdup(_("This recording has no samples."));
	return &samples->report;
}
