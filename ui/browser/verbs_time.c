#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "ui/browser/timeline.h"
#include "ui/browser/verbs.h"
#include "ui/browser/words.h"

bool verb_seek(const struct request *request)
{
	struct browser *browser = request->browser;
	struct place place = session_place(browser->session);
	const int word = request_choose(request, (const char *const[]){ "left", "right", NULL });

	if (word < 0)
		return false;
	if (place.cursor) {
		timeline_update(browser);
		place.cursor =
			axis_step(&browser->timeline.axis, MAX(1, browser->timeline.area.width),
				  place.cursor, word ? 1 : -1);
		session_move(browser->session, place);
	}
	return true;
}

bool verb_zoom(const struct request *request)
{
	const int word = request_choose(request, (const char *const[]){ "out", "all", "in", NULL });

	if (word < 0)
		return false;
	if (request->view->type->zoom)
		request->view->type->zoom(request->view, word - 1);
	else
		axis_zoom(&request->browser->timeline.axis, word - 1);
	return true;
}

static bool set_rate(const struct request *request)
{
	struct player *player = &request->browser->player;
	guint64 rate;

	if (!g_ascii_strcasecmp(request->arguments, "faster"))
		player_shift_rate(player, 1);
	else if (!g_ascii_strcasecmp(request->arguments, "slower"))
		player_shift_rate(player, -1);
	else if (g_ascii_string_to_unsigned(request->arguments, 10, 1, PLAYER_RATE_MAX, &rate,
					    NULL))
		player->rate = rate;
	else
		return fail(request->error, ERROR_USAGE,
			    _("play takes faster, slower, or events a second from 1 to %s"),
			    text_count(PLAYER_RATE_MAX).text);
	return true;
}

bool verb_play(const struct request *request)
{
	struct browser *browser = request->browser;
	const bool pause = !*request->arguments && browser->player.mode != PLAYER_STILL;

	if (*request->arguments && !set_rate(request))
		return false;
	player_start(&browser->player, browser->session, pause ? PLAYER_STILL : PLAYER_PLAYING);
	return true;
}

bool verb_follow(const struct request *request)
{
	player_start(&request->browser->player, request->browser->session, PLAYER_FOLLOWING);
	return true;
}

static struct spot *named_bookmark(const struct request *request)
{
	const char letter = g_ascii_tolower(request->arguments[0]);

	if (g_ascii_islower(letter) && !request->arguments[1])
		return &request->browser->bookmarks[letter - 'a'];
	fail(request->error, ERROR_USAGE, _("a mark is one letter, from a to z"));
	return NULL;
}

bool verb_mark(const struct request *request)
{
	struct spot *bookmark = named_bookmark(request);

	if (!bookmark)
		return false;
	*bookmark = spot_here(request->browser->session);
	browser_say(request->browser, ROLE_PLAIN, _("Marked: '%s returns here."),
		    request->arguments);
	return true;
}

bool verb_jump(const struct request *request)
{
	struct browser *browser = request->browser;
	const struct spot *bookmark = named_bookmark(request);
	const struct spot left = spot_here(browser->session);

	if (!bookmark)
		return false;
	if (!bookmark->place.cursor)
		return fail(request->error, ERROR_USAGE, _("there is no mark %s; m sets one"),
			    request->arguments);
	/* Under other rules the task's number means nothing, but the moment is the same. */
	session_move(browser->session,
		     (struct place){ bookmark->place.cursor,
				     bookmark->rules == left.rules ? bookmark->place.task : 0 });
	trail_visit(browser, NULL, left);
	return true;
}
