/* The commands that change the user's place and print nothing. See struct command. */
#pragma once

#include "query/session.h"

typedef bool move_command(struct session *session, const char *arguments, GError **error);

move_command move_goto, move_first, move_last, move_peak, move_at;
move_command move_pid, move_parent, move_watch, move_filter, move_rules;

/* In step.c. */
move_command move_next, move_prev;
extern const char *const step_words[];
