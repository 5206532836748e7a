/*
 * The line where the user types, edited by readline while curses keeps the terminal. Every prompt
 * is the start of a command, so the prompts share one history and one completion.
 */
#pragma once

#include "ui/browser/state.h"

/* Runs "@command LINE" on Enter. @label is NULL for the command prompt itself. */
void prompt_open(struct browser *browser, const char *label, const char *command,
		 const char *fallback);

bool prompt_is_open(void);
void prompt_take_key(struct key key);

/* Draws on the last line of @area, with any completions above. Returns the cursor's column. */
int prompt_draw(struct rect area);

void prompt_shut_down(void);
