#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "ui/browser/state.h"
#include "ui/browser/views.h"

enum {
	VISITS_MAX = 50,
};

struct visit {
	struct view *view;
	struct spot spot;
	uint64_t address; /* selected among the maps; the other panes follow from the spot */
	enum pane focus;
};

struct spot spot_here(const struct session *session)
{
	return (struct spot){ session_place(session), model_rules(session_model(session)) };
}

bool spot_return(struct session *session, struct spot spot, GError **error)
{
	if (spot.rules != spot_here(session).rules &&
	    !session_set_rules(session, spot.rules, error))
		return false;
	session_move(session, spot.place);
	return true;
}

static void free_visit(void *data)
{
	struct visit *visit = data;

	view_free(visit->view);
	g_free(visit);
}

void trail_clear(struct trail *trail)
{
	g_clear_pointer(&trail->view, view_free);
	g_queue_clear_full(&trail->visits, free_visit);
}

void trail_visit(struct browser *browser, struct view *view, struct spot left)
{
	struct trail *trail = &browser->trail;
	const struct visit visit = {
		.view = trail->view,
		.spot = left,
		.address = maps_pane_address(browser->overview.panes[PANE_MAPS]),
		.focus = browser->overview.focus,
	};

	g_queue_push_head(&trail->visits, g_memdup2(&visit, sizeof(visit)));
	if (trail->visits.length > VISITS_MAX)
		free_visit(g_queue_pop_tail(&trail->visits));
	trail->view = view;
}

bool trail_back(struct browser *browser, GError **error)
{
	struct trail *trail = &browser->trail;
	struct visit *visit = g_queue_peek_head(&trail->visits);

	if (!visit)
		return fail(error, ERROR_USAGE, _("there is nowhere to go back to"));
	if (!spot_return(browser->session, visit->spot, error))
		return false;
	view_free(trail->view);
	trail->view = visit->view;
	browser->overview.focus = visit->focus;
	if (!trail->view)
		maps_pane_show(browser->overview.panes[PANE_MAPS], visit->address);
	g_free(g_queue_pop_head(&trail->visits));
	return true;
}

void trail_close(struct browser *browser)
{
	struct trail *trail = &browser->trail;
	g_autofree struct visit *visit = g_queue_pop_head(&trail->visits);
	const struct spot here = spot_here(browser->session);

	view_free(trail->view);
	trail->view = visit ? visit->view : NULL;
	/* A view holds on to its task only while it is open. */
	if (visit && visit->spot.rules == here.rules)
		session_move(browser->session,
			     (struct place){ here.place.cursor, visit->spot.place.task });
}
