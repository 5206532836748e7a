/* The commands that were typed, in this run and in earlier ones. */
#pragma once

/* Gives readline the arguments that @command has had; for "", whole lines. */
void recall_offer(const char *command);

void recall_add(const char *line);
void recall_clear(void);
