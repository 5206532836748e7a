/* `next` and `prev`. */
#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "findings/findings.h"
#include "model/history.h"
#include "model/search.h"
#include "query/describe.h"
#include "query/filter.h"
#include "query/moves.h"
#include "query/parse.h"

/* Those before STEP_SPLIT are kinds of event. */
enum step_kind {
	STEP_SPLIT = 9,
	STEP_FINDING,
	STEP_WATCH,
	STEP_GROUP,
	STEP_ALL,
	STEP_ANY,
};

const char *const step_words[] = {
	"fork", "exec",  "exit",    "map",   "unmap", "remap", "comm", "sample",
	"lost", "split", "finding", "watch", "group", "all",   NULL,
};

G_STATIC_ASSERT(G_N_ELEMENTS(step_words) == STEP_ANY + 1);

struct step {
	int direction;
	enum step_kind kind;
	enum event_kind event_kind;
	bool harmless_too;
	bool own_group;
};

static bool parse_step(const char *arguments, struct step *step, GError **error)
{
	g_auto(GStrv) words = g_strsplit(arguments, " ", -1);

	step->kind = STEP_ANY;
	for (char **word = words; *word; word++) {
		const int index = parse_word(*word, step_words, error);

		if (index < 0)
			return false;
		if (index == STEP_ALL)
			step->harmless_too = true;
		else if (index == STEP_GROUP)
			step->own_group = true;
		else if (step->kind == STEP_ANY)
			step->kind = index;
		else
			return fail(error, ERROR_USAGE,
				    _("step by one kind at a time; \"filter\" takes several"));
	}
	if (step->kind < STEP_SPLIT)
		step->event_kind = parse_word(step_words[step->kind], event_words, NULL);
	return true;
}

/* Keeps in @best the nearer of two events that lie in the step's direction. */
static void consider(const struct step *step, event_id cursor, event_id event, event_id *best)
{
	const bool is_better = step->direction > 0 ? event > cursor && (!*best || event < *best)
						   : event < cursor && event > *best;

	if (is_better)
		*best = event;
}

static bool find_finding(struct session *session, const struct step *step, event_id *out,
			 GError **error)
{
	const struct findings *findings = session_findings(session, error);

	for (unsigned i = 0; findings && i < findings_count(findings); i++)
		consider(step, session_place(session).cursor, findings_get(findings, i)->event,
			 out);
	return findings;
}

static bool find_watched(struct session *session, const struct step *step, event_id *out,
			 GError **error)
{
	struct model *model = session_model(session);
	const struct task *task = model_task(model, session_task(session));
	uint64_t address;

	if (!session_watch(session, &address))
		return fail(error, ERROR_USAGE,
			    _("no address is watched; use \"watch ADDR\" first"));

	g_autoptr(GArray) tenures = g_array_new(FALSE, FALSE, sizeof(struct tenure));
	g_autoptr(GArray) holders = holders_find(model, address, session_progress(session), error);

	if (!holders)
		return false;
	history_of_address(model, model_phase(model, task->last_phase)->group, holders, tenures);
	for (unsigned i = 0; i < tenures->len; i++) {
		const struct tenure *tenure = &g_array_index(tenures, struct tenure, i);

		consider(step, session_place(session).cursor, model_map(model, tenure->map)->event,
			 out);
		consider(step, session_place(session).cursor, tenure->until, out);
	}
	return true;
}

/* The group that the task is in at that time, so that stepping passes its execs. */
static bool is_in_group_of(const struct model *model, task_id task, event_id event)
{
	const struct phase *phase = model_event_phase(model, event);

	return phase->task && phase->group == model_task_phase(model, task, event)->group;
}

static void narrow_to_groups_of(const struct model *model, task_id task,
				struct event_search *search)
{
	for (const struct phase *phase = model_phase(model, model_task(model, task)->last_phase);
	     phase->task; phase = model_phase(model, phase->previous)) {
		search->first_group = MIN(search->first_group ?: phase->group, phase->group);
		search->last_group = MAX(search->last_group, phase->group);
	}
}

static struct event_search search_for(const struct step *step, bool is_narrowed)
{
	/*
	 * Harmless fixups count as left out only if they pass the rest, so then each is looked at.
	 */
	const enum fixup_kind least =
		step->harmless_too || is_narrowed ? FIXUP_MERGE : FIXUP_LEFTOVER;

	return (struct event_search){
		.direction = step->direction,
		.kind = step->kind < STEP_SPLIT ? step->event_kind : EVENT_KINDS,
		.least_fixup = step->kind == STEP_SPLIT ? least : FIXUP_NONE,
	};
}

static bool find_event(struct session *session, const struct step *step, event_id *out,
		       GError **error)
{
	const struct model *model = session_model(session);
	const struct filter *filter = session_filter(session);
	const task_id task = session_task(session);
	struct event_search search = search_for(step, filter || step->own_group);
	event_id event = session_place(session).cursor;

	/* The search would count other groups' splits as left out. */
	if (step->own_group && step->kind != STEP_SPLIT)
		narrow_to_groups_of(model, task, &search);
	for (unsigned looked_at = 1; (event = search_events(model, event, &search)); looked_at++) {
		if (!progress_step(session_progress(session), N_("searching"), looked_at,
				   model_totals(model)->events, error))
			return false;
		if ((step->own_group && !is_in_group_of(model, task, event)) ||
		    !filter_passes(filter, model, event))
			continue;
		if (step->kind != STEP_SPLIT || step->harmless_too ||
		    !fixup_is_harmless(model_event_fixup(model, event)))
			break;
		search.passed_fixups++;
	}
	*out = event;

	const unsigned passed_over = step->kind == STEP_SPLIT ? search.passed_fixups : 0;

	if (passed_over)
		session_remark(session,
			       g_strdup_printf(ngettext("left out %s event with only harmless "
							"fixups; \"split all\" stops at those too",
							"left out %s events with only harmless "
							"fixups; \"split all\" stops at those too",
							passed_over),
					       text_count(passed_over).text));
	return true;
}

static bool fail_to_step(struct session *session, const struct step *step, GError **error)
{
	g_autofree char *remark = session_take_remark(session);
	g_autofree char *message = NULL;

	if (step->kind == STEP_ANY)
		message = g_strdup(step->direction > 0 ? _("there is no later event")
						       : _("there is no earlier event"));
	else
		message = g_strdup_printf(step->direction > 0
						  ? _("there is no later event of kind \"%s\"")
						  : _("there is no earlier event of kind \"%s\""),
					  step_words[step->kind]);
	if (remark)
		return fail(error, ERROR_USAGE, "%s (%s)", message, remark);
	if (session_filter(session))
		return fail(error, ERROR_USAGE, _("%s (under the filter \"%s\")"), message,
			    filter_text(session_filter(session)));
	return fail(error, ERROR_USAGE, "%s", message);
}

static bool take_step(struct session *session, int direction, const char *arguments, GError **error)
{
	struct step step = { .direction = direction };
	event_id event = 0;

	if (!parse_step(arguments, &step, error))
		return false;

	const bool searched =
		step.kind == STEP_FINDING ? find_finding(session, &step, &event, error)
		: step.kind == STEP_WATCH ? find_watched(session, &step, &event, error)
					  : find_event(session, &step, &event, error);

	if (!searched)
		return false;
	if (!event)
		return fail_to_step(session, &step, error);
	session_move(session,
		     (struct place){ event, step.own_group ? session_task(session)
							   : session_place(session).task });
	return true;
}

bool move_next(struct session *session, const char *arguments, GError **error)
{
	return take_step(session, 1, arguments, error);
}

bool move_prev(struct session *session, const char *arguments, GError **error)
{
	return take_step(session, -1, arguments, error);
}
