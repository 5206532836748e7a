/* Finding the task or address that a user typed. */
#pragma once

#include "query/session.h"

/* Every life that "PID", "PID/TID" or a name that it ever had stands for: task_id, by birth. */
GArray *lookup_tasks(struct session *session, const char *text, GError **error);

/* Of those, the one that `pid` selects: alive at the cursor, else the latest before, else next. */
task_id lookup_task(struct session *session, const char *text, GError **error);

/* Selects @task, and moves to its birth if that lies ahead. */
void lookup_select(struct session *session, task_id task);

/* Hex, "symbol[+0xN]" or "file+0xN", in the selected task at the cursor. */
bool lookup_address(struct session *session, const char *text, uint64_t *out, GError **error);
