#include "config.h"

#include "base/i18n.h"
#include "base/text.h"
#include "query/parse.h"
#include "query/reports/profile.h"
#include "query/reports/reports.h"

enum {
	EVENT_NAME,
	SHARE,
	SAMPLES,
	PERIOD,
	PID,
	TID,
	NAME,
	TRUST,
	PATH,
	COLUMN_COUNT
};

const char *const top_words[] = {
	[PROFILE_FILES] = "files",
	[PROFILE_SYMBOLS] = "symbols",
	[PROFILE_TASKS] = "tasks",
	[PROFILE_DATA] = "data",
	NULL,
};

#define COUNT_COLUMNS                                                                              \
	[EVENT_NAME] = { "event_name", N_("EVENT") }, [SHARE] = { "share", N_("SHARE") },          \
	[SAMPLES] = { "samples", N_("SAMPLES") }, [PERIOD] = { "period", N_("PERIOD") }

static const struct column file_columns[COLUMN_COUNT] = { COUNT_COLUMNS, [NAME] = { "name",
										    N_("FILE") } };

static const struct column symbol_columns[COLUMN_COUNT] = {
	COUNT_COLUMNS,
	[NAME] = { "name", N_("SYMBOL") },
	[TRUST] = { "trust", NULL },
	[PATH] = { "path", N_("FILE") },
};

static const struct column task_columns[COLUMN_COUNT] = {
	COUNT_COLUMNS,
	[PID] = { "pid", N_("PID") },
	[TID] = { "tid", N_("TID") },
	[NAME] = { "name", N_("NAME") },
};

struct top {
	struct report report;
	const struct model *model;
	enum profile_kind kind;
	struct profile profile;
};

static struct cell cell_file(const struct row *row, const struct model *model,
			     const struct bucket *bucket)
{
	const struct file *file = file_of(model, bucket->map);

	return file->kind == FILE_JITTED ? cell_text(bucket->path)
					 : cell_path(row, model, bucket->map);
}

static struct cell cell_symbol(struct row *row, const struct bucket *bucket)
{
	const struct name name = { .text = bucket->symbol, .trust = bucket->trust };

	if (row->audience == FOR_JSON)
		return cell_text(name.text);
	name_append(row_compose(row), &name);
	return name.text ? cell_composed(row) : cell_text(_("(no name)"));
}

static void fill_task(struct row *row, const struct model *model, task_id id)
{
	const struct task *task = model_task(model, id);

	row->cells[PID] = cell_if(id, cell_id(task->pid));
	row->cells[TID] = cell_if(id, cell_id(task->tid));
	row->cells[NAME] = cell_text(model_phase(model, task->last_phase)->comm);
	row->link = (struct link){ .event = row->link.event, .task = id };
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct top *top = (struct top *)report;
	const struct bucket *bucket = top->profile.buckets->pdata[index];

	row->cells[EVENT_NAME] =
		cell_text(recording_attr(model_recording(top->model), bucket->attr)->name);
	row->cells[SHARE] = cell_share(bucket->period, bucket->event_period);
	row->cells[SAMPLES] = cell_count(bucket->samples);
	row->cells[PERIOD] = cell_count(bucket->period);
	row->link = (struct link){ .event = bucket->event, .address = bucket->address };
	if (top->kind == PROFILE_TASKS) {
		fill_task(row, top->model, bucket->task);
	} else if (top->kind == PROFILE_SYMBOLS) {
		row->cells[NAME] = cell_symbol(row, bucket);
		row->cells[TRUST] = cell_text(trust_key(bucket->trust));
		row->cells[PATH] = cell_file(row, top->model, bucket);
		row->mark = bucket->symbol ? MARK_NONE : MARK_FAINT;
	} else if (top->kind == PROFILE_DATA && !bucket->address && row->audience == FOR_PEOPLE) {
		row->cells[NAME] = cell_text(_("(no data address)"));
	} else {
		row->cells[NAME] = cell_file(row, top->model, bucket);
	}
}

static void clear(struct report *report)
{
	profile_clear(&((struct top *)report)->profile);
}

static const struct report_type types[] = {
	[PROFILE_FILES] = { REPORT_COLUMNS(file_columns), .fill = fill, .clear = clear },
	[PROFILE_SYMBOLS] = { REPORT_COLUMNS(symbol_columns), .fill = fill, .clear = clear },
	[PROFILE_TASKS] = { REPORT_COLUMNS(task_columns), .fill = fill, .clear = clear },
	[PROFILE_DATA] = { REPORT_COLUMNS(file_columns), .fill = fill, .clear = clear },
};

/* Whether any name is unverified, and why the largest row that has none has none. */
static char *note_on_names(const GPtrArray *buckets, struct session *session)
{
	const char *caveat = NULL;
	struct name missing = { 0 };

	for (unsigned i = buckets->len; i--;) {
		const struct bucket *bucket = buckets->pdata[i];

		if (bucket->nameless > NAMELESS_NO_OWNER)
			missing = (struct name){ .nameless = bucket->nameless, .map = bucket->map };
		if (bucket->trust == TRUST_UNVERIFIED)
			caveat = _("Some names are unverified: \"files\" says what is known of "
				   "each file.");
	}
	if (!missing.map)
		return g_strdup(caveat);

	g_autofree char *why = symbols_explain_nameless(session_symbols(session),
							session_model(session), &missing);
	g_autofree char *shown = text_escape(why);
	/* TRANSLATORS: %s is one or more sentences. */
	g_autofree char *note = g_strdup_printf(_("Of the largest row with no name: %s"), shown);

	return g_strjoin(" ", note, caveat, NULL);
}

static char *note_on(const struct top *top, struct session *session)
{
	if (session_filter(session))
		return filter_note(session);
	if (top->profile.buckets->len)
		return top->kind == PROFILE_SYMBOLS ? note_on_names(top->profile.buckets, session)
						    : NULL;
	return g_strdup(top->kind == PROFILE_DATA
				? _("No sample has a data address; perf record -d records them.")
				: _("There are no samples."));
}

struct report *report_top(struct session *session, const char *arguments, GError **error)
{
	static const char *const titles[] = {
		[PROFILE_FILES] = N_("Samples by file"),
		[PROFILE_SYMBOLS] = N_("Samples by symbol"),
		[PROFILE_TASKS] = N_("Samples by task"),
		[PROFILE_DATA] = N_("Samples by the file at their data address"),
	};
	const int kind = *arguments ? parse_word(arguments, top_words, error) : PROFILE_FILES;

	if (kind < 0)
		return NULL;

	struct top *top = report_new(&types[kind], sizeof *top);

	top->model = session_model(session);
	top->kind = kind;
	if (!profile_count(session, kind, &top->profile, error)) {
		report_free(&top->report);
		return NULL;
	}
	top->report.row_count = top->profile.buckets->len;
	top->report.title = g_strdup(_(titles[kind]));
	top->report.note = note_on(top, session);
	return &top->report;
}
