#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "findings/findings.h"
#include "findings/survey.h"
#include "query/filter.h"
#include "query/forerunner.h"
#include "query/session.h"
#include "symbols/symbols.h"

enum {
	WAIT_MS = 50,
	/* How far from the cursor an event may lie and still lend its task. */
	TASK_SEARCH_EVENTS = 65536,
};

struct selection {
	GArray *events; /* NULL until it is asked for */
	event_id examined;
};

struct session {
	struct recording *recording;
	const struct symbols_options *symbols_options;
	struct progress progress;

	enum rules_id rules;
	struct model *models[RULES_COUNT];
	struct touches touches[RULES_COUNT];
	struct survey *surveys[RULES_COUNT];
	struct symbols *symbols;
	struct findings *findings;
	struct diagnosis *diagnosis; /* one that was put off */
	event_id findings_events;    /* that either is of */
	bool findings_are_final;

	enum rules_id expected_rules; /* RULES_COUNT if none are */
	struct forerunner *forerunner;
	bool expects_names;

	struct place place;
	struct filter *filter;
	struct selection selections[2];
	bool watching;
	uint64_t watched;
	char *remark;
};

struct session *session_new(struct recording *recording, enum rules_id rules,
			    const struct symbols_options *options)
{
	struct session *session = g_new0(struct session, 1);

	session->recording = recording;
	session->symbols_options = options;
	session->rules = rules;
	session->expected_rules = RULES_COUNT;
	session->models[rules] = model_new(recording, rules);
	return session;
}

static void forget_selections(struct session *session)
{
	for (size_t i = 0; i < G_N_ELEMENTS(session->selections); i++) {
		g_clear_pointer(&session->selections[i].events, g_array_unref);
		session->selections[i].examined = 0;
	}
}

void session_free(struct session *session)
{
	if (!session)
		return;
	g_clear_pointer(&session->forerunner, forerunner_stop);
	forget_selections(session);
	filter_free(session->filter);
	g_clear_pointer(&session->diagnosis, diagnosis_free);
	g_clear_pointer(&session->findings, findings_free);
	g_clear_pointer(&session->symbols, symbols_free);
	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++) {
		touches_clear(&session->touches[rules]);
		survey_free(session->surveys[rules]);
		model_free(session->models[rules]);
	}
	recording_free(session->recording);
	g_free(session->remark);
	g_free(session);
}

void session_set_progress(struct session *session, struct progress progress)
{
	session->progress = progress;
}

const struct progress *session_progress(const struct session *session)
{
	return &session->progress;
}

struct recording *session_recording(const struct session *session)
{
	return session->recording;
}

struct model *session_model(const struct session *session)
{
	return session->models[session->rules];
}

static event_id event_count(const struct session *session)
{
	return model_totals(session_model(session))->events;
}

void session_expect_rules(struct session *session, enum rules_id rules)
{
	if (session->expected_rules == RULES_COUNT && !session->models[rules])
		session->expected_rules = rules;
}

void session_expect_names(struct session *session)
{
	session->expects_names = true;
}

static void work_ahead(struct session *session)
{
	const enum rules_id rules = session->expected_rules;

	/* Until then the other core has the reading to do. */
	if (!recording_is_complete(session->recording))
		return;
	if (session->expects_names)
		symbols_expect_kernel(session_symbols(session), session_model(session));
	if (rules == RULES_COUNT || session->models[rules])
		return;
	session->models[rules] = model_new(session->recording, rules);
	session->forerunner = forerunner_start(session->models[rules]);
}

bool session_advance(struct session *session)
{
	const bool took = recording_advance(session->recording);
	const bool replayed = model_advance(session_model(session), EVENTS_PER_SLICE);

	work_ahead(session);
	session_move(session, session->place);
	return took || replayed;
}

bool session_load(struct session *session, GError **error)
{
	const struct recording *recording = session->recording;

	for (;;) {
		const struct recording_source *source = recording_source(recording);

		if (!session_advance(session)) {
			if (recording_is_complete(recording))
				break;
			recording_wait(recording, WAIT_MS);
		}
		if (recording_error(recording))
			break;

		const double replayed =
			(double)event_count(session) / MAX(recording_count(recording), 1);

		if (!progress_report(&session->progress, _("reading"),
				     (uint64_t)((double)source->bytes_read * replayed),
				     source->bytes_total, error))
			return false;
	}
	if (recording_error(recording))
		return fail(error, ERROR_INPUT, "%s", recording_error(recording)->message);
	session->place.cursor = event_count(session);
	return true;
}

struct model *session_model_under(struct session *session, enum rules_id rules, GError **error)
{
	const event_id goal = event_count(session);

	if (rules == session->expected_rules)
		g_clear_pointer(&session->forerunner, forerunner_stop);
	if (!session->models[rules])
		session->models[rules] = model_new(session->recording, rules);

	struct model *model = session->models[rules];
	const struct model_totals *totals = model_totals(model);

	while (totals->events < goal &&
	       model_advance(model, MIN(EVENTS_PER_SLICE, goal - totals->events)))
		if (!progress_report(&session->progress, _("replaying under other rules"),
				     totals->events, goal, error))
			return NULL;
	return model;
}

bool session_set_rules(struct session *session, enum rules_id rules, GError **error)
{
	const struct model *old = session_model(session);
	const struct model *model = session_model_under(session, rules, error);

	if (!model)
		return false;

	const task_id task =
		task_counterpart(old, session->place.task, model, session->place.cursor);

	session->rules = rules;
	forget_selections(session);
	session_move(session, (struct place){ session->place.cursor, task });
	return true;
}

task_id task_counterpart(const struct model *from, task_id task, const struct model *to,
			 event_id cursor)
{
	const struct task *known = model_task(from, task);
	const event_id alive_at =
		MAX(known->born, known->ended ? MIN(cursor, known->ended - 1) : cursor);

	return task ? model_find_task_at(to, known->tid, alive_at) : 0;
}

struct symbols *session_symbols(struct session *session)
{
	if (!session->symbols)
		session->symbols = symbols_new(session->symbols_options, &session->progress);
	return session->symbols;
}

const struct touches *session_touches(struct session *session, GError **error)
{
	struct touches *touches = &session->touches[session->rules];

	return touches_update(touches, session_model(session), &session->progress, error) ? touches
											  : NULL;
}

static struct survey *survey_under(struct session *session, enum rules_id rules, GError **error)
{
	struct model *model = session_model_under(session, rules, error);
	struct survey **survey = &session->surveys[rules];

	if (!model)
		return NULL;
	if (*survey && !survey_is_current(*survey)) {
		if (rules == RULES_KERNEL)
			g_clear_pointer(&session->diagnosis, diagnosis_free);
		g_clear_pointer(survey, survey_free);
	}
	if (!*survey)
		*survey = survey_new(model);
	return survey_run(*survey, &session->progress, error) ? *survey : NULL;
}

struct survey *session_survey(struct session *session, GError **error)
{
	return survey_under(session, session->rules, error);
}

const struct findings *session_findings(struct session *session, GError **error)
{
	const bool is_final = recording_is_complete(session->recording);

	if (session->findings_events != event_count(session) ||
	    session->findings_are_final != is_final) {
		g_clear_pointer(&session->findings, findings_free);
		g_clear_pointer(&session->diagnosis, diagnosis_free);
		session->findings_events = event_count(session);
		session->findings_are_final = is_final;
	}
	if (session->findings)
		return session->findings;
	if (!session->diagnosis) {
		struct survey *survey = survey_under(session, RULES_KERNEL, error);
		struct model *perf =
			survey ? session_model_under(session, RULES_PERF, error) : NULL;

		if (!perf)
			return NULL;
		session->diagnosis = diagnosis_new(survey, perf, session_symbols(session));
	}
	session->findings = diagnosis_run(session->diagnosis, &session->progress, error);
	if (session->findings)
		g_clear_pointer(&session->diagnosis, diagnosis_free);
	return session->findings;
}

struct place session_place(const struct session *session)
{
	return session->place;
}

void session_move(struct session *session, struct place place)
{
	const struct model_totals *totals = model_totals(session_model(session));

	session->place.cursor = MIN(MAX(place.cursor, 1), totals->events);
	session->place.task = place.task <= totals->tasks ? place.task : 0;
}

/* The idle task has no maps to show. */
static task_id task_of_event(const struct model *model, event_id event)
{
	const task_id task = model_event_phase(model, event)->task;

	return model_task(model, task)->tid ? task : 0;
}

task_id session_task(const struct session *session)
{
	const struct model *model = session_model(session);
	const event_id cursor = session->place.cursor;
	task_id task = session->place.task;

	for (event_id back = 0; !task && back < MIN(cursor, TASK_SEARCH_EVENTS); back++)
		task = task_of_event(model, cursor - back);
	for (event_id ahead = 1;
	     !task && ahead <= MIN(event_count(session) - cursor, TASK_SEARCH_EVENTS); ahead++)
		task = task_of_event(model, cursor + ahead);
	return task ? task : model_totals(model)->tasks;
}

group_id session_group(const struct session *session)
{
	return model_task_phase(session_model(session), session_task(session),
				session->place.cursor)
		->group;
}

event_id task_moment(const struct model *model, task_id id, event_id cursor)
{
	const struct task *task = model_task(model, id);
	const struct group *group = model_group(model, model_task_phase(model, id, cursor)->group);

	/* A leader stands for its process, which may outlive it. */
	return task->ended && task->ended < cursor && group->task != id ? task->ended : cursor;
}

event_id session_moment(const struct session *session)
{
	return task_moment(session_model(session), session_task(session), session->place.cursor);
}

void session_remark(struct session *session, char *remark)
{
	g_free(session->remark);
	session->remark = remark;
}

char *session_take_remark(struct session *session)
{
	return g_steal_pointer(&session->remark);
}

GArray *session_select(struct session *session, bool samples_only, GError **error)
{
	struct selection *selection = &session->selections[samples_only];
	const struct model *model = session_model(session);
	const event_id count = event_count(session);

	if (!selection->events)
		selection->events = g_array_new(FALSE, FALSE, sizeof(event_id));
	while (selection->examined < count) {
		const event_id last = MIN(count, selection->examined + EVENTS_PER_SLICE);
		event_id passed[EVENTS_PER_SLICE];
		unsigned passed_count = 0;

		for (event_id event = selection->examined + 1; event <= last; event++)
			if ((!samples_only || model_event_kind(model, event) == EVENT_SAMPLE) &&
			    filter_passes(session->filter, model, event))
				passed[passed_count++] = event;
		g_array_append_vals(selection->events, passed, passed_count);
		selection->examined = last;
		if (!progress_report(&session->progress, _("filtering"), last, count, error))
			return NULL;
	}
	return g_array_ref(selection->events);
}

const struct filter *session_filter(const struct session *session)
{
	return session->filter;
}

void session_set_filter(struct session *session, struct filter *filter)
{
	filter_free(session->filter);
	session->filter = filter;
	forget_selections(session);
}

bool session_watch(const struct session *session, uint64_t *address)
{
	*address = session->watched;
	return session->watching;
}

void session_set_watch(struct session *session, bool watching, uint64_t address)
{
	session->watching = watching;
	session->watched = address;
}
