#include "config.h"

#include "ui/browser/state.h"

enum {
	LIVE_INTERVAL_US = 1000000,
	/* While events arrive, findings may take one part in this many of the time. */
	LIVE_SHARE = 20,
};

gint64 alerts_refresh_due(const struct browser *browser)
{
	const struct alerts *alerts = &browser->alerts;
	const struct model *model = session_model(browser->session);

	if (browser->loaded)
		return alerts->final ? -1 : 0;
	if (!browser_is_live(browser) || alerts->events == model_totals(model)->events)
		return -1;
	return MAX(0, alerts->next_refresh - g_get_monotonic_time());
}

void alerts_refresh(struct browser *browser)
{
	struct alerts *alerts = &browser->alerts;
	const gint64 started = g_get_monotonic_time();

	busy_begin(&browser->busy, BUSY_UNTIL_KEY);

	const struct findings *findings = session_findings(browser->session, NULL);
	const gint64 now = g_get_monotonic_time();

	if (!findings)
		return;
	alerts_clear(alerts);
	alerts->findings = findings_copy(findings);
	alerts->events = model_totals(session_model(browser->session))->events;
	alerts->final = browser->loaded;
	alerts->next_refresh = now + MAX(LIVE_INTERVAL_US, (now - started) * LIVE_SHARE);
}

void alerts_clear(struct alerts *alerts)
{
	g_clear_pointer(&alerts->findings, findings_free);
}

unsigned alerts_count(const struct alerts *alerts)
{
	return alerts->findings ? findings_count(alerts->findings) : 0;
}

unsigned alerts_warnings(const struct alerts *alerts)
{
	return alerts->findings ? findings_warning_count(alerts->findings) : 0;
}

const struct finding *alerts_at(const struct alerts *alerts, event_id event)
{
	for (unsigned i = 0; i < alerts_count(alerts); i++)
		if (findings_get(alerts->findings, i)->event == event)
			return findings_get(alerts->findings, i);
	return NULL;
}
