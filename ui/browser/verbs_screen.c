#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "ui/browser/execute.h"
#include "ui/browser/prompt.h"
#include "ui/browser/verbs.h"
#include "ui/browser/views.h"

bool verb_help(const struct request *request)
{
	return open_view(request->browser, help_view_new(request->browser), false, request->error);
}

bool verb_chart(const struct request *request)
{
	return open_view(request->browser, chart_view_new(request->browser), true, request->error);
}

bool verb_output(const struct request *request)
{
	if (!request->browser->live.state.command_pid)
		return fail(request->error, ERROR_USAGE,
			    _("there is output only from a command that mapview runs: "
			      "mapview -- COMMAND"));
	return open_view(request->browser, output_view_new(request->browser), false,
			 request->error);
}

bool verb_choose_rules(const struct request *request)
{
	return open_view(request->browser, rules_view_new(request->browser), false, request->error);
}

static bool is_on_main_screen(const struct request *request)
{
	return !request->browser->trail.view ||
	       fail(request->error, ERROR_USAGE,
		    _("the panes are on the main screen; q closes this view"));
}

bool verb_pane(const struct request *request)
{
	struct overview *overview = &request->browser->overview;
	const int word = request_choose(request, (const char *const[]){ "next", "prev", NULL });

	if (word < 0 || !is_on_main_screen(request))
		return false;
	overview->focus = (overview->focus + (word ? PANE_COUNT - 1 : 1)) % PANE_COUNT;
	return true;
}

bool verb_maximize(const struct request *request)
{
	if (!is_on_main_screen(request))
		return false;
	request->browser->overview.maximized ^= true;
	return true;
}

bool verb_back(const struct request *request)
{
	return trail_back(request->browser, request->error);
}

bool verb_close(const struct request *request)
{
	struct browser *browser = request->browser;

	if (browser->trail.view)
		trail_close(browser);
	else if (browser->overview.maximized)
		browser->overview.maximized = false;
	else
		return verb_quit(request);
	return true;
}

/* Undoes one thing at a time, the most recent kind first. */
bool verb_cancel(const struct request *request)
{
	struct browser *browser = request->browser;
	struct session *session = browser->session;
	struct view *view = request->view;
	uint64_t address;

	if (browser->player.mode == PLAYER_PLAYING)
		browser->player.mode = PLAYER_STILL;
	else if (browser->highlight)
		browser->highlight = NULL;
	else if (view->listing.narrowing)
		return listing_narrow(&view->listing, "", session_progress(session),
				      request->error);
	else if (session_filter(session) && (!browser->trail.view || view->depends & ON_FILTER))
		session_set_filter(session, NULL);
	else if (browser->trail.view || browser->overview.maximized)
		return verb_close(request);
	else if (session_place(session).task)
		session_move(session, (struct place){ .cursor = session_place(session).cursor });
	else if (session_watch(session, &address))
		session_set_watch(session, false, 0);
	return true;
}

/* A Ctrl-C that was meant for work which has just ended must not end the program. */
bool verb_interrupt(const struct request *request)
{
	struct browser *browser = request->browser;

	if (browser->interrupted)
		return verb_quit(request);
	if (browser->player.mode == PLAYER_PLAYING)
		browser->player.mode = PLAYER_STILL;
	browser_say(browser, ROLE_PLAIN, _("Press Ctrl-C again to quit."));
	return true;
}

static bool has_unsaved_capture(const struct browser *browser)
{
	return browser->live.capture && !browser->live.state.saving &&
	       model_totals(session_model(browser->session))->events > browser->live.saved;
}

/* The argument is the answer to its own question. */
bool verb_quit(const struct request *request)
{
	struct browser *browser = request->browser;
	const char answer = g_ascii_tolower(*request->arguments);

	if (!has_unsaved_capture(browser) || answer == 'y') {
		browser->quitting = true;
	} else if (answer == 'w') {
		prompt_open(browser, _("write the capture to"), "write", NULL);
	} else if (!answer) {
		browser_say(
			browser, ROLE_WARNING,
			/* TRANSLATORS: the letters y, n and w are the keys, in every language. */
			_("The capture is not saved. Quit anyway? y quits, n stays, w writes it."));
		browser->awaiting = "quit";
	}
	return true;
}

bool verb_quit_anyway(const struct request *request)
{
	request->browser->quitting = true;
	return true;
}

bool verb_redraw(const struct request *request G_GNUC_UNUSED)
{
	clearok(curscr, TRUE);
	return true;
}

bool verb_suspend(const struct request *request G_GNUC_UNUSED)
{
	terminal_suspend();
	return true;
}
