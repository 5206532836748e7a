/* Finding the task, address, event or rules that a user typed. */
#pragma once

#include "query/session.h"

/* Every life that "PID", "PID/TID" or a name that it ever had stands for: task_id, by birth. */
GArray *lookup_tasks(struct session *session, const char *typed, GError **error);

/* Of those, the one that `pid` selects: alive at the cursor, else the latest before, else next. */
task_id lookup_task(struct session *session, const char *text, GError **error);

/* Selects @task, and moves to its birth if that lies ahead. */
void lookup_select(struct session *session, task_id task);

/* Hex, "symbol[+0xN]" or "file+0xN", in the selected task at the cursor. */
bool lookup_address(struct session *session, const char *typed, uint64_t *out, GError **error);

/* "812", "#812" or "1,204". */
bool lookup_event(struct session *session, const char *text, event_id *out, GError **error);

/* The last event at or before a time, in any form of parse_time(); else the first event. */
bool lookup_time(struct session *session, const char *text, event_id *out, GError **error);

/* One of rules_names. */
bool lookup_rules(const char *text, enum rules_id *out, GError **error);
