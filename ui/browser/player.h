/* Moving the cursor without keys: playing at a chosen rate, or following the newest event. */
#pragma once

#include "query/session.h"

enum player_mode {
	PLAYER_OPENING, /* the first event after the snapshot has not arrived yet */
	PLAYER_STILL,
	PLAYER_PLAYING,
	PLAYER_FOLLOWING,
};

struct player {
	enum player_mode mode;
	unsigned rate;    /* events a second */
	gint64 played_to; /* the time up to which steps have been taken */
	event_id left_at; /* where it put the cursor: if that has moved, the user has taken over */
};

void player_init(struct player *player, enum player_mode mode);
void player_start(struct player *player, const struct session *session, enum player_mode mode);

/* To the next of 1, 2, 5, 10, 20 and so on. */
void player_shift_rate(struct player *player, int direction);

/* Moves the cursor if it is time to. No more events will come once @loaded. */
void player_tick(struct player *player, struct session *session, bool loaded);

/* Microseconds until the next step; -1 if it is not playing. */
gint64 player_due(const struct player *player);

enum {
	PLAYER_RATE_MAX = 1000000,
};
