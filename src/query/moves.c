#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "query/describe.h"
#include "query/filter.h"
#include "query/lookup.h"
#include "query/moves.h"

static bool go(struct session *session, event_id event)
{
	session_move(session, (struct place){ event, session_place(session).task });
	return true;
}

/* What follows is about this task, wherever the cursor goes. */
static void hold_task(struct session *session)
{
	session_move(session,
		     (struct place){ session_place(session).cursor, session_task(session) });
}

bool move_goto(struct session *session, const char *arguments, GError **error)
{
	event_id event;

	return lookup_event(session, arguments, &event, error) && go(session, event);
}

bool move_first(struct session *session, const char *arguments G_GNUC_UNUSED,
		GError **error G_GNUC_UNUSED)
{
	return go(session, 1);
}

bool move_last(struct session *session, const char *arguments G_GNUC_UNUSED,
	       GError **error G_GNUC_UNUSED)
{
	return go(session, model_totals(session_model(session))->events);
}

bool move_at(struct session *session, const char *arguments, GError **error)
{
	event_id event;

	return lookup_time(session, arguments, &event, error) && go(session, event);
}

bool move_peak(struct session *session, const char *arguments G_GNUC_UNUSED, GError **error)
{
	const struct model *model = session_model(session);
	const struct model_totals *totals = model_totals(model);
	const group_id group = session_group(session);

	if (!group)
		return fail(error, ERROR_USAGE, _("this recording has no tasks"));
	if (!totals->sees_unmaps || !totals->sees_data_maps)
		session_remark(session,
			       g_strdup(_("this peak is unreliable: without unmaps and data maps, "
					  "sizes are not the true ones; see \"summary\"")));
	hold_task(session);
	return go(session, model_peak(model, group));
}

bool move_pid(struct session *session, const char *arguments, GError **error)
{
	const task_id task = lookup_task(session, arguments, error);

	if (task)
		lookup_select(session, task);
	return task;
}

bool move_parent(struct session *session, const char *arguments G_GNUC_UNUSED, GError **error)
{
	const struct model *model = session_model(session);
	const struct task *task = model_task(model, session_task(session));

	if (!task->parent) {
		g_autofree char *name =
			task_label(model, session_task(session), session_place(session).cursor);

		return fail(error, ERROR_USAGE, _("the recording does not say who created task %s"),
			    name);
	}
	session_move(session, (struct place){ task->forked, task->parent });
	return true;
}

static bool turns_off(const char *arguments)
{
	return !*arguments || !g_ascii_strcasecmp(arguments, "off");
}

bool move_watch(struct session *session, const char *arguments, GError **error)
{
	uint64_t address = 0;

	if (!turns_off(arguments)) {
		if (!lookup_address(session, arguments, &address, error))
			return false;
		hold_task(session);
	}
	session_set_watch(session, !turns_off(arguments), address);
	return true;
}

bool move_filter(struct session *session, const char *arguments, GError **error)
{
	struct filter *filter = turns_off(arguments) ? NULL : filter_parse(arguments, error);

	if (!filter && !turns_off(arguments))
		return false;
	session_set_filter(session, filter);
	return true;
}

bool move_rules(struct session *session, const char *arguments, GError **error)
{
	enum rules_id rules;

	return lookup_rules(arguments, &rules, error) && session_set_rules(session, rules, error);
}
