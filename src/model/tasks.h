/* What FORK, COMM and EXIT do to tasks and their groups, at the event being replayed. */
#pragma once

#include "model/store.h"

task_id tasks_find_or_add(struct model *model, int32_t pid, int32_t tid);

/* The latest life of @tid if a record has named it lately, or else 0. */
static inline task_id tasks_recent(const struct model *model, int32_t tid)
{
	const size_t slot = (uint32_t)tid % G_N_ELEMENTS(model->recent_tasks);

	return model->recent_tasks[slot].tid == tid ? model->recent_tasks[slot].task : 0;
}

/* The task that a record names, which is added if it is new; 0 if the record names none. */
static inline task_id tasks_named(struct model *model, int32_t pid, int32_t tid)
{
	const task_id recent = tasks_recent(model, tid);

	if (G_LIKELY(recent && life_at(model, recent)->task.pid == pid))
		return recent;
	return tasks_find_or_add(model, pid, tid);
}

/* Each gives the task that the record is about, or 0. */
task_id tasks_fork(struct model *model, const struct record *record);
task_id tasks_comm(struct model *model, const struct record *record, enum phase_cause cause);
task_id tasks_exit(struct model *model, const struct record *record);

/* A child that has just been given a clone of its parent's group shares that group after all. */
void tasks_share_group(struct model *model, task_id child);
