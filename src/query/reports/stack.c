#include "config.h"

#include "base/i18n.h"
#include "base/text.h"
#include "findings/chains.h"
#include "findings/kinds.h"
#include "query/describe.h"
#include "query/reports/reports.h"
#include "symbols/symbols.h"

enum {
	FRAME,
	MODE,
	ADDRESS,
	NAME,
	PATH,
	SYMBOL,
	SYMBOL_OFFSET,
	TRUST,
	EVENT,
	GROUP,
	BEFORE_EXEC,
	REASON,
	SAMPLE,
	STACK_DUMP,
};

static const struct column columns[] = {
	[FRAME] = { "frame", N_("FRAME") },
	[MODE] = { "mode", N_("MODE") },
	[ADDRESS] = { "address", N_("ADDRESS") },
	[NAME] = { NULL, N_("SYMBOL") },
	[PATH] = { "path", N_("FILE") },
	[SYMBOL] = { "symbol", NULL },
	[SYMBOL_OFFSET] = { "symbol_offset", NULL },
	[TRUST] = { "trust", NULL },
	[EVENT] = { "event", NULL },
	[GROUP] = { "group", NULL },
	[BEFORE_EXEC] = { "before_exec", NULL },
	[REASON] = { "reason", NULL },
	[SAMPLE] = { "sample", NULL },
	[STACK_DUMP] = { "stack_dump", NULL },
};

struct line {
	struct frame frame;
	enum finding_kind gap;
	struct name name; /* not looked up if there is a gap */
};

struct stack {
	struct report report;
	struct model *model;
	event_id sample;
	uint64_t dump_size;
	struct line *lines;
};

static struct cell cell_name(struct row *row, const struct line *line)
{
	if (line->gap)
		return cell_printf(row, "(%s)", finding_kind_text(line->gap));
	if (!line->name.text)
		return cell_text(_("(no name)"));
	name_append(row_compose(row), &line->name);
	return cell_composed(row);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct stack *stack = (struct stack *)report;
	const struct line *line = &stack->lines[index];
	const struct location *location = &line->frame.location;
	const struct cell path = cell_path(row, stack->model, location->piece.map);

	row->cells[FRAME] = cell_count(index);
	row->cells[MODE] = cell_text(describe_mode(location->mode));
	row->cells[ADDRESS] = cell_address(line->frame.recorded);
	row->cells[NAME] = cell_name(row, line);
	row->cells[PATH] = line->frame.before_exec && row->audience == FOR_PEOPLE
				   ? cell_printf(row, _("%s (before the exec)"), path.text)
				   : path;
	row->cells[SYMBOL] = cell_text(line->name.text);
	row->cells[SYMBOL_OFFSET] = cell_if(line->name.text, cell_address(line->name.offset));
	row->cells[TRUST] = cell_text(trust_key(line->name.trust));
	row->cells[EVENT] = cell_event(model_map(stack->model, location->piece.map)->event);
	row->cells[GROUP] = cell_if(location->group, cell_id(location->group));
	row->cells[BEFORE_EXEC] = cell_flag(line->frame.before_exec);
	row->cells[REASON] =
		cell_text(finding_kind_key(line->gap) ?: nameless_key(line->name.nameless));
	row->cells[SAMPLE] = cell_event(stack->sample);
	row->cells[STACK_DUMP] = cell_count(stack->dump_size);
	row->link =
		(struct link){ stack->sample, model_event_phase(stack->model, stack->sample)->task,
			       location->piece, location->address };
	if (line->gap)
		row->mark = kind_get(line->gap)->urgency > URGENCY_NOTE ? MARK_WARNING : MARK_FAINT;
}

static void clear(struct report *report)
{
	g_free(((struct stack *)report)->lines);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

/* The sample at the cursor, or else the selected task's latest; 0 if it has had none. */
static event_id find_sample(const struct session *session)
{
	const struct model *model = session_model(session);
	const event_id cursor = session_place(session).cursor;
	const task_id task = session_task(session);

	for (event_id event = cursor; event && event >= model_task(model, task)->born; event--)
		if (model_event_kind(model, event) == EVENT_SAMPLE &&
		    (event == cursor || model_event_phase(model, event)->task == task))
			return event;
	return 0;
}

static void explain_frames(struct stack *stack, struct survey *survey, struct symbols *symbols,
			   const struct record *record)
{
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
	struct chains *chains = chains_new(survey, symbols);
	const struct gap broken = chains_walk(chains, stack->sample, record)->gap;

	sample_frames(stack->model, stack->sample, record, frames);
	stack->lines = g_new0(struct line, frames->len);
	stack->report.row_count = frames->len;
	for (unsigned i = 0; i < frames->len; i++) {
		struct line *line = &stack->lines[i];
		const struct location *location = &line->frame.location;

		line->frame = g_array_index(frames, struct frame, i);
		line->gap = gap_of_instruction(survey, stack->sample, record, location).kind;
		if (line->gap && location->mode == MODE_USER && broken.kind)
			line->gap = broken.kind;
		if (line->gap)
			continue;
		line->name = symbols_name(symbols, stack->model, location);
		line->name.offset += line->frame.recorded - location->address;
	}
	chains_free(chains);
}

/* Takes over @sentence. */
static void remark(GPtrArray *remarks, char *sentence)
{
	if (g_ptr_array_find_with_equal_func(remarks, sentence, g_str_equal, NULL))
		g_free(sentence);
	else
		g_ptr_array_add(remarks, sentence);
}

static char *write_note(const struct stack *stack, struct symbols *symbols,
			const struct record *record)
{
	g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);

	if (stack->dump_size)
		remark(remarks,
		       g_strdup_printf(ngettext("The user frames are in a stack dump of %s byte, "
						"which mapview does not unwind.",
						"The user frames are in a stack dump of %s bytes, "
						"which mapview does not unwind.",
						stack->dump_size),
				       text_count(stack->dump_size).text));
	else if (!attr_samples(record->attr, PERF_SAMPLE_CALLCHAIN))
		remark(remarks,
		       g_strdup(_("The sample has no call chain; perf record -g adds one.")));
	for (size_t i = 0; i < stack->report.row_count; i++) {
		const struct line *line = &stack->lines[i];

		if (line->gap)
			remark(remarks, g_strdup(_(kind_get(line->gap)->cause)));
		else if (!line->name.text)
			remark(remarks,
			       symbols_explain_nameless(symbols, stack->model, &line->name));
	}
	if (!remarks->len)
		return NULL;
	g_ptr_array_add(remarks, NULL);
	return g_strjoinv(" ", (char **)remarks->pdata);
}

struct report *report_stack(struct session *session, const char *arguments G_GNUC_UNUSED,
			    GError **error)
{
	struct stack *stack = report_new(&type, sizeof *stack);
	struct record record = { 0 };
	struct sample_extras extras;

	stack->model = session_model(session);
	stack->sample = find_sample(session);
	if (stack->sample)
		recording_read(session_recording(session), stack->sample, &record);
	if (record.type != PERF_RECORD_SAMPLE) {
		stack->report.title = g_strdup(_("Stack"));
		stack->report.note = g_strdup(
			_("This task has no sample up to the cursor; \"next sample\" finds one."));
		return &stack->report;
	}

	struct survey *survey = session_survey(session, error);

	if (!survey) {
		report_free(&stack->report);
		return NULL;
	}

	g_autofree char *task = task_label(
		stack->model, model_event_phase(stack->model, stack->sample)->task, stack->sample);

	sample_parse_extras(&record, &extras);
	stack->dump_size = extras.stack_dump_size;
	explain_frames(stack, survey, session_symbols(session), &record);
	stack->report.title =
		/* TRANSLATORS: a task such as "17877 app", and an event's number. */
		g_strdup_printf(_("Stack of %s at #%s"), task, text_count(stack->sample).text);
	stack->report.note = write_note(stack, session_symbols(session), &record);
	return &stack->report;
}
