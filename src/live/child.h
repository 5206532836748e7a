/* The command that a capture runs: its start, its output, its status and its end. */
#pragma once

#include "live/capture.h"

struct child;

/* Returns once it has done its exec. Writes to eventfd @wakeup_fd whenever there is news. */
struct child *child_start(char **argv, enum command_streams streams, int wakeup_fd, GError **error);

/* Ends it and its descendants if it still runs: politely, and after a second by force. */
void child_free(struct child *child);

int32_t child_pid(const struct child *child);

/* Polls readable once it has ended. */
int child_end_fd(const struct child *child);

/* Fills in the fields of @state that are about the command. */
void child_get_state(struct child *child, struct capture_state *state);

GBytes *child_output(struct child *child);
