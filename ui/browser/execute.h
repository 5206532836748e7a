/* Running a command, of the browser's or of the query language, and showing what comes of it. */
#pragma once

#include "ui/browser/actions.h"

bool execute(struct browser *browser, const char *typed, GError **error);

/* The same, with any error shown as a message. */
bool execute_and_tell(struct browser *browser, const char *line);

/* Does what the action's key does: runs its command, or first asks its question. */
void execute_action(struct browser *browser, const struct action *action);

/* Loads @view, which it takes over, and shows it. A view of one task holds on to that task. */
bool open_view(struct browser *browser, struct view *view, bool of_task, GError **error);

/* Goes to what a row names. */
bool follow_link(struct browser *browser, struct link link, GError **error);

/* Moves, and shows the main screen. The back key returns. */
void jump_to(struct browser *browser, struct place place);

/* Opens `who`. */
bool ask_who(struct browser *browser, uint64_t address, GError **error);
