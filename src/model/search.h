/* Finding the next event of a kind. */
#pragma once

#include "model/model.h"

struct event_search {
	int direction;        /* 1 or -1 */
	enum event_kind kind; /* EVENT_KINDS for any */
	enum fixup_kind least_fixup;
	/* The event's task is in a group from one to the other; in any if both are 0. */
	group_id first_group;
	group_id last_group;
	unsigned passed_fixups; /* counts the events passed over that had any */
};

/* The nearest such event beyond @event; 0 if there is none. */
event_id search_events(const struct model *model, event_id event, struct event_search *search);
