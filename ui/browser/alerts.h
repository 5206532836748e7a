/* The findings, as the header, the timeline and the status line need them. */
#pragma once

#include "findings/findings.h"
#include "query/session.h"

struct alerts {
	struct findings *findings; /* NULL until they are known */
	event_id events;           /* how many they were made from */
	bool final;                /* and those were all */

	gint64 next_refresh;
};

struct browser;

void alerts_clear(struct alerts *alerts);

/* Microseconds until they should be refreshed; -1 if there is no need. */
gint64 alerts_refresh_due(const struct browser *browser);

/* Gives way to any key. */
void alerts_refresh(struct browser *browser);

unsigned alerts_count(const struct alerts *alerts);
unsigned alerts_warnings(const struct alerts *alerts);

/* The worst one at @event, or NULL. */
const struct finding *alerts_at(const struct alerts *alerts, event_id event);
