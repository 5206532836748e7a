#include "config.h"

#include "base/i18n.h"
#include "base/text.h"
#include "ui/browser/actions.h"
#include "ui/browser/footer.h"
#include "ui/browser/prompt.h"
#include "ui/browser/strip.h"

enum {
	MESSAGE_LINES_MAX = 4,
};

static const struct hint main_hints[] = {
	/* TRANSLATORS: the labels of the bottom row. In English they just fit in 80 columns. */
	{ "across left", N_("step"), "across right" },
	{ "next split", .label = N_("split") },
	{ "next fork", .label = N_("fork") },
	{ "pid", .label = N_("pid") },
	{ "who", .label = N_("address") },
	{ "parent", .label = N_("parent") },
	{ "search", .label = N_("search") },
	{ "", .label = N_("command") },
	{ 0 },
};

static const struct hint list_hints[] = {
	{ "open", .label = N_("go") },
	{ "back", .label = N_("back") },
	{ "search", .label = N_("search") },
	{ "narrow", .label = N_("only") },
	{ "sort", .label = N_("sort") },
	{ "save", .label = N_("save") },
	{ "across left", N_("scroll"), "across right" },
	{ "", .label = N_("command") },
	{ 0 },
};

static const struct hint view_menu[] = {
	{ "findings", .label = N_("findings") },
	{ "chart", .label = N_("chart") },
	{ "history", .label = N_("history") },
	{ "lineage", .label = N_("lineage") },
	{ "samples", .label = N_("samples") },
	{ "top", .label = N_("top") },
	{ "pane next", .label = N_("pane") },
	{ "compare perf", .label = N_("compare") },
	{ "summary", .label = N_("summary") },
	{ "splits", .label = N_("splits") },
	{ "files", .label = N_("files") },
	{ "diff", .label = N_("diff") },
	{ "choose-rules", .label = N_("rules") },
	{ "play", .label = N_("play") },
	{ 0 },
};

/* A strip of keys, each of which can be clicked. */
struct key_row {
	struct strip strip;
	const char *commands[STRIP_MAX];
};

static void add_hint(struct key_row *row, const struct hint *hint, int priority, enum role role)
{
	GString *keys = g_string_new(NULL);

	action_append_key(keys, action_for_command(hint->command));
	if (hint->counterpart)
		action_append_key(keys, action_for_command(hint->counterpart));
	row->commands[row->strip.count] = hint->counterpart ?: hint->command;
	strip_add(&row->strip, priority, theme(role), g_strdup(_(hint->label)))->lead =
		g_string_free(keys, FALSE);
}

static void draw_key_row(struct browser *browser, struct key_row *row, struct pen pen,
			 int narrowest_gap)
{
	strip_draw(&row->strip, pen, narrowest_gap, 2);
	for (int i = 0; i < row->strip.count; i++) {
		const struct button button = { row->strip.phrases[i].area, row->commands[i] };

		if (button.command)
			g_array_append_val(browser->buttons, button);
	}
	strip_clear(&row->strip);
}

static void add_prompt_keys(struct strip *strip)
{
	static const char *const keys[][2] = {
		{ "Enter", N_("accept") },          { "Esc", N_("cancel") },
		{ "Tab", N_("complete") },          { "Up", N_("earlier") },
		{ "Ctrl-R", N_("search earlier") },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		strip_add(strip, 0, theme(ROLE_PLAIN), g_strdup(_(keys[i][1])))->lead =
			g_strdup(keys[i][0]);
}

void footer_draw_keys(struct browser *browser, struct rect area)
{
	const struct view *view = browser->trail.view;
	const struct hint help = { "help", .label = N_("help") };
	const struct hint close = { "close", .label = view || browser->overview.maximized
							      ? N_("close")
							      : N_("quit") };
	struct key_row row = { 0 };

	if (prompt_is_open()) {
		add_prompt_keys(&row.strip);
	} else {
		for (const struct hint *hint = view ? view->type->hints ?: list_hints : main_hints;
		     hint->command; hint++)
			add_hint(&row, hint, 0, ROLE_PLAIN);
		add_hint(&row, &help, 2, ROLE_PLAIN);
		add_hint(&row, &close, 1, ROLE_PLAIN);
	}
	draw_key_row(browser, &row, pen_at(area, 0), view || prompt_is_open() ? 2 : 1);
}

static void draw_message(const struct browser *browser, struct rect area)
{
	g_autoptr(GPtrArray) wrapped = pen_wrap(browser->message, area.width - 1);
	const struct rect lines = rect_cut(&area, -(int)MIN(wrapped->len, MESSAGE_LINES_MAX));

	draw_prose((struct rect){ lines.x + 1, lines.y, lines.width - 1, lines.height },
		   theme(browser->message_role), browser->message);
}

/* The finding at the cursor or, to one who has just arrived, the worst of all. */
static const struct finding *alert_to_show(const struct browser *browser)
{
	const struct alerts *alerts = &browser->alerts;

	if (!browser->touched && alerts_warnings(alerts))
		return findings_get(alerts->findings, 0);

	const struct finding *alert = alerts_at(alerts, session_place(browser->session).cursor);

	return alert && (alert->is_warning || browser->touched) ? alert : NULL;
}

static void draw_alert(const struct finding *alert, struct pen pen)
{
	/* TRANSLATORS: follows the key "!". */
	const char *more = _("to read more");
	g_autofree char *message = text_escape(alert->message);

	pen.x++;
	pen_fit(&pen, theme(alert->is_warning ? ROLE_WARNING : ROLE_PLAIN), message,
		pen_room(&pen) - pen_width(more) - 5);
	pen_text(&pen, theme(ROLE_ACCENT), "  ! ");
	pen_text(&pen, theme(ROLE_PLAIN), more);
}

static void draw_menu(struct browser *browser, struct pen pen)
{
	struct key_row row = { 0 };

	if (session_place(browser->session).task)
		add_hint(&row, &(struct hint){ "cancel", .label = N_("let go") }, 0, ROLE_FAINT);
	if (browser->live.state.command_pid)
		add_hint(&row, &(struct hint){ "output", .label = N_("output") }, 0, ROLE_FAINT);
	for (const struct hint *hint = view_menu; hint->command; hint++)
		add_hint(&row, hint, 0, ROLE_FAINT);
	draw_key_row(browser, &row, pen, 2);
}

void footer_draw_status(struct browser *browser, struct rect area)
{
	const struct recording_source *source =
		recording_source(session_recording(browser->session));
	const struct pen pen = pen_at(area, area.height - 1);

	if (browser->message)
		draw_message(browser, area);
	else if (!browser->loaded && !browser_is_live(browser))
		busy_draw_bar(pen, _("Loading"), source->bytes_read, source->bytes_total, "");
	else if (!browser->trail.view && alert_to_show(browser))
		draw_alert(alert_to_show(browser), pen);
	else if (!browser->trail.view)
		draw_menu(browser, pen);
}
