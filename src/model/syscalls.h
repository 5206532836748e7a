/*
 * Exact replay: what system-call tracepoints tell of the changes that the kernel does not announce.
 */
#pragma once

#include "model/model.h"

struct syscalls;

struct syscalls *syscalls_new(void);
void syscalls_free(struct syscalls *syscalls);

/* Finds the tracepoints among the recording's attrs, and says in the totals what they show. */
void syscalls_learn_attrs(struct model *model);
bool syscalls_uses_attr(const struct syscalls *syscalls, unsigned attr);

/* Replays a sample of such an attr. */
enum event_kind syscalls_replay(struct model *model, task_id task, const struct record *sample);

/* After the FORK of @child. */
void syscalls_note_fork(struct model *model, task_id child);
