#include "config.h"

#include "query/command.h"
#include "ui/browser/player.h"

enum {
	DEFAULT_RATE = 10,
	FRAME_US = 33000,
};

void player_init(struct player *player, enum player_mode mode)
{
	*player = (struct player){ .mode = mode, .rate = DEFAULT_RATE };
}

void player_start(struct player *player, const struct session *session, enum player_mode mode)
{
	player->mode = mode;
	player->played_to = g_get_monotonic_time();
	player->left_at = session_place(session).cursor;
}

void player_shift_rate(struct player *player, int direction)
{
	static const unsigned steps[] = { 1, 2, 5 };
	unsigned slower = 1;

	for (unsigned decade = 1;; decade *= 10) {
		for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
			const unsigned rate = steps[i] * decade;

			if (rate > player->rate) {
				player->rate = direction > 0 ? MIN(rate, PLAYER_RATE_MAX) : slower;
				return;
			}
			if (rate < player->rate)
				slower = rate;
		}
	}
}

static void move_cursor(struct session *session, uint64_t cursor)
{
	const event_id last = model_totals(session_model(session))->events;

	session_move(session, (struct place){ MIN(cursor, last), session_place(session).task });
}

/* False if there was nowhere to go. */
static bool step(struct session *session, uint64_t count)
{
	const event_id before = session_place(session).cursor;
	const gint64 deadline = g_get_monotonic_time() + FRAME_US / 4;
	struct report *none;

	if (!session_filter(session))
		move_cursor(session, before + count);
	else
		while (command_run(session, "next", &none, NULL) && --count &&
		       g_get_monotonic_time() < deadline)
			;
	return session_place(session).cursor != before;
}

static void play(struct player *player, struct session *session, bool loaded)
{
	if (player_due(player))
		return;

	const gint64 now = g_get_monotonic_time();
	const uint64_t count = (now - player->played_to) * player->rate / G_USEC_PER_SEC;

	player->played_to += count * G_USEC_PER_SEC / player->rate;
	if (!step(session, MAX(count, 1)))
		player->mode = loaded ? PLAYER_STILL : PLAYER_FOLLOWING;
}

static void open_at_first_timed(struct player *player, struct session *session, bool loaded)
{
	const event_id first = recording_first_timed(session_recording(session));
	const event_id last = model_totals(session_model(session))->events;

	move_cursor(session, first ?: last);
	if (loaded || (first && first <= last))
		player->mode = PLAYER_STILL;
}

void player_tick(struct player *player, struct session *session, bool loaded)
{
	if (player->left_at && player->left_at != session_place(session).cursor)
		player->mode = PLAYER_STILL;
	switch (player->mode) {
	case PLAYER_OPENING:
		open_at_first_timed(player, session, loaded);
		break;
	case PLAYER_PLAYING:
		play(player, session, loaded);
		break;
	case PLAYER_FOLLOWING:
		move_cursor(session, UINT64_MAX);
		if (loaded)
			player->mode = PLAYER_STILL;
		break;
	case PLAYER_STILL:
		break;
	}
	player->left_at = session_place(session).cursor;
}

gint64 player_due(const struct player *player)
{
	if (player->mode != PLAYER_PLAYING)
		return -1;
	return MAX(0, player->played_to + MAX(G_USEC_PER_SEC / player->rate, FRAME_US) -
			      g_get_monotonic_time());
}
