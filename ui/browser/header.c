#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "query/describe.h"
#include "ui/browser/header.h"
#include "ui/browser/strip.h"
#include "ui/browser/words.h"

enum {
	NAME_WIDTH_MAX = 28,
};

/* What goes first on a narrow screen. */
enum priority {
	ELAPSED,
	PROGRAM,
	TIME,
	USUAL_RULES,
	NAME,
	DETAIL,
	FINDINGS,
	OTHER_RULES,
	STATE,
	POSITION,
};

static char *shown_name(const struct browser *browser)
{
	const char *name = recording_source(session_recording(browser->session))->name;
	g_autofree char *whole = text_escape(browser->live.capture ? name : text_basename(name));

	if (g_utf8_strlen(whole, -1) <= NAME_WIDTH_MAX)
		return g_steal_pointer(&whole);
	return g_strdup_printf(
		"%.*s…", (int)(g_utf8_offset_to_pointer(whole, NAME_WIDTH_MAX - 1) - whole), whole);
}

static void add_position(struct strip *strip, const struct browser *browser)
{
	const struct recording *recording = session_recording(browser->session);
	const event_id cursor = session_place(browser->session).cursor;
	const event_id count = model_totals(session_model(browser->session))->events;
	g_autofree char *elapsed = elapsed_label(recording, cursor);

	/* Room is kept for the longest that each can be, so that nothing shifts with the cursor. */
	strip_add(strip, POSITION, theme(ROLE_HEADER_STRONG),
		  g_strdup_printf(_("event %s of %s"), text_count(cursor).text,
				  text_count(count).text))
		->spare = strlen(text_count(count).text) - strlen(text_count(cursor).text);
	if (!elapsed)
		return;

	GString *time = g_string_new(NULL);

	/* To the microsecond, as perf prints it. */
	describe_time(time, recording_clock(recording, cursor));
	g_string_truncate(time, time->len - 3);
	strip_add(strip, TIME, theme(ROLE_HEADER), g_string_free(time, FALSE));
	strip_add(strip, ELAPSED, theme(ROLE_HEADER), g_strdup_printf("(%s)", elapsed))->spare =
		MAX(0, pen_width("+999.9 ms") - pen_width(elapsed));
}

static char *describe_lag(const struct browser *browser)
{
	const event_id behind = model_totals(session_model(browser->session))->events -
				session_place(browser->session).cursor;

	/* TRANSLATORS: %s is a number of events, and the full stop is a key. */
	return g_strdup_printf(_("paused, %s behind (. follows)"), text_count(behind).text);
}

static void add_state(struct strip *strip, const struct browser *browser)
{
	const struct capture_state *state = &browser->live.state;
	const attr_t style = theme(ROLE_HEADER_STRONG);
	const bool is_live = browser_is_live(browser);

	if (browser->player.mode == PLAYER_PLAYING)
		strip_add(
			strip, STATE, style,
			g_strdup_printf(_("playing %s/s"), text_count(browser->player.rate).text));
	else if (is_live && browser->player.mode == PLAYER_FOLLOWING)
		strip_add(strip, STATE, style, g_strdup(_("live, following")));
	else if (is_live)
		strip_add(strip, STATE, style, describe_lag(browser));
	if (!browser->live.capture)
		return;
	if (state->phase != CAPTURE_RUNNING || state->command_ended)
		strip_add(strip, STATE, style, capture_describe(state));
	if (!state->sees_unmaps)
		strip_add(strip, OTHER_RULES, theme(ROLE_HEADER_WARNING),
			  g_strdup(_("unmaps unseen")));
	if (state->lost)
		strip_add(strip, DETAIL, theme(ROLE_HEADER_WARNING),
			  g_strdup_printf(_("%s lost"), text_count(state->lost).text));
}

/* A note affects no answer, and so is not counted among the findings. */
static void add_findings(struct strip *strip, const struct alerts *alerts)
{
	const unsigned warnings = alerts_warnings(alerts);
	const unsigned notes = alerts_count(alerts) - warnings;

	if (warnings)
		strip_add(strip, FINDINGS, theme(ROLE_HEADER_WARNING),
			  g_strdup_printf(ngettext("! %u finding", "! %u findings", warnings),
					  warnings));
	if (notes)
		strip_add(strip, warnings ? ELAPSED : TIME, theme(ROLE_HEADER),
			  g_strdup_printf(ngettext("%u note", "%u notes", notes), notes));
}

void header_draw(struct browser *browser, struct rect area)
{
	const enum rules_id rules = model_rules(session_model(browser->session));
	const bool usual = rules == RULES_KERNEL;
	struct pen background = pen_at(area, 0);
	struct strip strip = { 0 };
	uint64_t watched;

	strip_add(&strip, PROGRAM, theme(ROLE_HEADER_STRONG), g_strdup(PACKAGE));
	strip_add(&strip, NAME, theme(ROLE_HEADER), shown_name(browser));
	strip_add(&strip, usual ? USUAL_RULES : OTHER_RULES,
		  theme(usual ? ROLE_HEADER : ROLE_HEADER_WARNING),
		  g_strdup_printf(_("rules %s"), rules_names[rules]));
	add_position(&strip, browser);

	const int first_on_right = strip.count;

	if (session_watch(browser->session, &watched))
		strip_add(&strip, DETAIL, theme(ROLE_HEADER),
			  g_strdup_printf(_("watching %llx"), (unsigned long long)watched));
	add_state(&strip, browser);

	const int first_finding = strip.count;

	add_findings(&strip, &browser->alerts);

	for (int i = first_on_right; i < strip.count; i++)
		strip.phrases[i].on_right = true;
	pen_repeat(&background, theme(ROLE_HEADER), " ", area.width);
	strip_draw(&strip, pen_at(area, 0), 2, 3);
	for (int i = first_finding; i < strip.count; i++)
		g_array_append_val(browser->buttons,
				   ((struct button){ strip.phrases[i].area, "findings" }));
	strip_clear(&strip);
}
