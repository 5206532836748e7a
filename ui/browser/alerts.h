/* The findings, as the header, the timeline and the status line need them. */
#pragma once

#include "query/session.h"

struct alert {
	event_id event; /* may be 0 */
	bool is_warning;
	char *message; /* escaped */
};

struct alerts {
	GArray *all; /* of struct alert, worst first; NULL until they are known */
	unsigned warnings;
	event_id events; /* how many they were made from */
	bool final;      /* and those were all */
	enum rules_id rules;
	gint64 next_refresh;
};

struct browser;

void alerts_clear(struct alerts *alerts);

/* Microseconds until they should be refreshed; -1 if there is no need. */
gint64 alerts_refresh_due(const struct browser *browser);

/* Gives way to any key. */
void alerts_refresh(struct browser *browser);

/* The worst one at @event, or NULL. */
const struct alert *alerts_at(const struct alerts *alerts, event_id event);
