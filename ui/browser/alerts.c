#include "config.h"

#include "base/text.h"
#include "query/command.h"
#include "ui/browser/state.h"

enum {
	LIVE_INTERVAL_US = 1000000,
	/* While events arrive, findings may take one part in this many of the time. */
	LIVE_SHARE = 20,
};

static void clear_alert(void *alert)
{
	g_free(((struct alert *)alert)->message);
}

void alerts_clear(struct alerts *alerts)
{
	g_clear_pointer(&alerts->all, g_array_unref);
	alerts->warnings = 0;
}

gint64 alerts_refresh_due(const struct browser *browser)
{
	const struct alerts *alerts = &browser->alerts;
	const struct model *model = session_model(browser->session);

	if (browser->loaded)
		return alerts->final && alerts->rules == model_rules(model) ? -1 : 0;
	if (!browser_is_live(browser) || alerts->events == model_totals(model)->events)
		return -1;
	return MAX(0, alerts->next_refresh - g_get_monotonic_time());
}

static void read_alerts(struct alerts *alerts, struct report *report)
{
	const int message = report_column(report, "message");
	struct row row;

	alerts->all = g_array_new(FALSE, FALSE, sizeof(struct alert));
	g_array_set_clear_func(alerts->all, clear_alert);
	row_init(&row, FOR_PEOPLE);
	for (size_t i = 0; i < report->row_count; i++) {
		report_fetch(report, i, &row);

		const struct alert alert = { row.link.event, row.mark == MARK_WARNING,
					     text_escape(row.cells[message].text) };

		g_array_append_val(alerts->all, alert);
		alerts->warnings += alert.is_warning;
	}
	row_clear(&row);
}

void alerts_refresh(struct browser *browser)
{
	struct alerts *alerts = &browser->alerts;
	const struct model *model = session_model(browser->session);
	const gint64 started = g_get_monotonic_time();
	struct report *report = NULL;

	busy_begin(&browser->busy, BUSY_UNTIL_KEY);
	if (!command_run(browser->session, "findings", &report, NULL) && browser->busy.gave_way)
		return;
	alerts_clear(alerts);
	if (report) {
		read_alerts(alerts, report);
		report_free(report);
	}

	const gint64 now = g_get_monotonic_time();

	alerts->events = model_totals(model)->events;
	alerts->final = browser->loaded;
	alerts->rules = model_rules(model);
	alerts->next_refresh = now + MAX(LIVE_INTERVAL_US, (now - started) * LIVE_SHARE);
}

const struct alert *alerts_at(const struct alerts *alerts, event_id event)
{
	for (guint i = 0; event && alerts->all && i < alerts->all->len; i++) {
		const struct alert *alert = &g_array_index(alerts->all, struct alert, i);

		if (alert->event == event)
			return alert;
	}
	return NULL;
}
