#include "config.h"

#include "model/groups.h"
#include "model/tasks.h"

static void remember(struct model *model, int32_t tid, task_id task)
{
	const size_t slot = (uint32_t)tid % G_N_ELEMENTS(model->recent_tasks);

	model->recent_tasks[slot].tid = tid;
	model->recent_tasks[slot].task = task;
}

static const char *comm_of(const struct model *model, task_id task)
{
	return phase_at(model, life_at(model, task)->task.last_phase)->comm;
}

static void start_phase(struct model *model, task_id task, enum phase_cause cause, const char *comm,
			group_id group)
{
	struct life *life = life_at(model, task);

	*table_add(&model->phases, struct phase) = (struct phase){
		.comm = comm,
		.task = task,
		.group = group,
		.since = model->totals.events,
		.previous = life->task.last_phase,
		.cause = cause,
	};
	life->task.last_phase =
		chain_add(&model->phase_links, life->task.last_phase, model->totals.events);
	if (!life->task.ended && group != life->group) {
		groups_enter(model, group);
		if (life->group)
			groups_leave(model, life->group);
	}
	life->group = group;
}

static void end_task(struct model *model, task_id task)
{
	struct life *life = life_at(model, task);

	if (!task || life->task.ended)
		return;
	life->task.ended = model->totals.events;
	groups_leave(model, life->group);
}

static void join_process(const struct model *model, task_id task, task_id leader)
{
	life_at(model, task)->task.leader = leader;
	life_at(model, task)->next_thread = life_at(model, leader)->next_thread;
	life_at(model, leader)->next_thread = task;
}

static task_id find_leader(struct model *model, int32_t pid, int32_t tid)
{
	return pid == tid || pid == -1 ? 0 : tasks_find_or_add(model, pid, pid);
}

/* The new life takes the id from any earlier one. It has no phase yet. */
static task_id add_task(struct model *model, int32_t pid, int32_t tid, task_id leader)
{
	const task_id earlier = model_find_task(model, tid);
	const task_id task = ++model->totals.tasks;

	table_add(&model->lives, struct life)->task = (struct task){
		.pid = pid,
		.tid = tid,
		.leader = task,
		.earlier_life = earlier,
		.born = model->totals.events,
	};
	chain_add(&model->life_links, earlier, model->totals.events);
	if (leader)
		join_process(model, task, leader);
	g_hash_table_insert(model->task_by_tid, GINT_TO_POINTER(tid), GUINT_TO_POINTER(task));
	remember(model, tid, task);
	end_task(model, earlier);
	return task;
}

/* @creator is the thread that it takes after, where each has a copy. */
static group_id group_for_thread(struct model *model, task_id task, task_id leader, task_id creator)
{
	if (model->rules.threads_share)
		return life_at(model, leader)->group;
	return groups_new(model, GROUP_CLONED, life_at(model, creator)->group, task);
}

static task_id add_unseen_task(struct model *model, int32_t pid, int32_t tid)
{
	const task_id leader = find_leader(model, pid, tid);
	const task_id task = add_task(model, pid, tid, leader);

	start_phase(model, task, PHASE_BIRTH, tid ? NULL : "swapper",
		    leader ? group_for_thread(model, task, leader, leader)
			   : groups_new(model, GROUP_EMPTY, 0, task));
	return task;
}

static void learn_pid(struct model *model, task_id task, int32_t pid)
{
	const task_id leader = find_leader(model, pid, life_at(model, task)->task.tid);

	life_at(model, task)->task.pid = pid;
	if (!leader)
		return;
	join_process(model, task, leader);
	start_phase(model, task, PHASE_RENAME, comm_of(model, task),
		    group_for_thread(model, task, leader, leader));
}

task_id tasks_find_or_add(struct model *model, int32_t pid, int32_t tid)
{
	/*
	 * A thread that is nearly gone has lost its id before its process has. To perf, all
	 * such threads are one task.
	 */
	if (tid == -1 && (pid == -1 || model->rules.follow_kernel))
		return pid == -1 ? 0 : tasks_find_or_add(model, pid, pid);

	const task_id task = model_find_task(model, tid);
	const int32_t known_pid = life_at(model, task)->task.pid;

	if (!task)
		return add_unseen_task(model, pid, tid);
	if (known_pid == -1 && pid != -1)
		learn_pid(model, task, pid);
	else if (known_pid != pid && pid != -1 && model->rules.follow_kernel)
		return add_unseen_task(model, pid, tid); /* reused, and its FORK was lost */
	remember(model, tid, task);
	return task;
}

static task_id find_parent(struct model *model, const struct task_record *fork)
{
	if (fork->ptid == -1)
		return 0;

	const task_id parent = tasks_find_or_add(model, fork->ppid, fork->ptid);

	/* An id that belongs to another process now is not the parent, to perf either. */
	if (life_at(model, parent)->task.pid != fork->ppid)
		return add_unseen_task(model, fork->ppid, fork->ptid);
	return parent;
}

static task_id root_of(const struct model *model, task_id task)
{
	for (struct life *life; (life = life_at(model, task))->ancestor; task = life->ancestor)
		if (life_at(model, life->ancestor)->ancestor)
			life->ancestor = life_at(model, life->ancestor)->ancestor;
	return task;
}

static void set_birth(const struct model *model, task_id task, task_id parent,
		      enum task_birth birth)
{
	struct life *life = life_at(model, task);

	life->task.birth = birth;
	life->task.forked = model->totals.events;
	if (parent && !life->task.parent && root_of(model, parent) != task)
		life->task.parent = life->ancestor = parent;
}

static bool fork_clones(const struct model *model, const struct record *record)
{
	const enum clone_rule rule = model->rules.synthesized_fork_clones;

	return !record->synthesized || rule == CLONE_ALWAYS ||
	       (rule == CLONE_UNLESS_FLAGGED && !record->task.fork_exec);
}

static group_id group_for_process(struct model *model, const struct record *record, task_id child,
				  task_id parent)
{
	if (!parent || record->task.ppid == record->pid || !fork_clones(model, record))
		return groups_new(model, GROUP_EMPTY, 0, child);

	const group_id group =
		groups_new(model, GROUP_CLONED, life_at(model, parent)->group, child);

	if (record->synthesized)
		groups_start_image(model, group);
	return group;
}

/* Recorded from inside a pid namespace, all outside tasks are 0, which is also the idle task. */
static bool is_nobody(const struct model *model, const struct record *record)
{
	return record->tid == -1 || (record->tid == 0 && model->rules.follow_kernel);
}

/* A task that was born while the recorder read /proc has a synthesized FORK, and then its own. */
static bool is_announced_twice(const struct model *model, const struct task *known,
			       const struct record *record)
{
	return model->rules.follow_kernel && !record->synthesized &&
	       known->birth == BIRTH_SYNTHESIZED && !known->ended && known->pid == record->pid &&
	       life_at(model, known->parent)->task.pid == record->task.ppid;
}

task_id tasks_fork(struct model *model, const struct record *record)
{
	if (is_nobody(model, record))
		return 0;

	const bool is_own_parent = record->task.ptid == record->tid;
	const task_id parent = is_own_parent ? 0 : find_parent(model, &record->task);
	const task_id existing = model_find_task(model, record->tid);
	const struct task *known = &life_at(model, existing)->task;

	if (record->synthesized && !model->rules.synthesized_fork_replaces && existing &&
	    !known->ended && known->pid == record->pid) {
		if (known->birth == BIRTH_UNSEEN)
			set_birth(model, existing, parent, BIRTH_SYNTHESIZED);
		return existing;
	}

	const bool is_known = is_announced_twice(model, known, record);
	const task_id leader = find_leader(model, record->pid, record->tid);
	const task_id child =
		is_known ? existing : add_task(model, record->pid, record->tid, leader);
	/* The parent's name now says nothing about a task that is older than the recording. */
	const bool takes_name = !record->synthesized || !model->rules.follow_kernel;
	const group_id group =
		leader ? group_for_thread(model, child, leader, parent ? parent : leader)
		       : group_for_process(model, record, child, parent);

	start_phase(model, child, PHASE_BIRTH, takes_name ? comm_of(model, parent) : NULL, group);
	set_birth(model, child, parent,
		  record->synthesized ? BIRTH_SYNTHESIZED
		  : leader            ? BIRTH_THREAD
				      : BIRTH_FORK);
	if (parent && !record->synthesized)
		life_at(model, parent)->last_child = child;
	return child;
}

void tasks_share_group(struct model *model, task_id child)
{
	struct life *life = life_at(model, child);
	struct group *clone = &space_at(model, life->group)->group;

	if (clone->origin != GROUP_CLONED || clone->task != child || clone->first_map ||
	    space_at(model, life->group)->users != 1 || life->task.ended)
		return;
	clone->origin = GROUP_UNUSED;
	model->totals.maps_cloned -= clone->inherited;
	life->group = phase_at(model, life->task.last_phase)->group = clone->source;
	groups_enter(model, life->group);
}

/* Tells whether any of them was alive. */
static bool end_other_threads(struct model *model, task_id leader)
{
	bool any_alive = false;

	for (task_id thread = life_at(model, leader)->next_thread; thread;
	     thread = life_at(model, thread)->next_thread) {
		any_alive |= !life_at(model, thread)->task.ended;
		end_task(model, thread);
	}
	life_at(model, leader)->next_thread = 0;
	return any_alive;
}

/* When another thread execs, the leader exits, and that thread takes its id and never exits. */
static task_id survive_exec(struct model *model, task_id task)
{
	struct life *life = life_at(model, task);

	if (life->task.leader != task)
		return task;

	const bool had_threads = end_other_threads(model, task);

	if (!life->task.ended)
		return task;
	if (!had_threads)
		return add_unseen_task(model, life->task.pid, life->task.tid);
	life->task.ended = 0;
	groups_enter(model, life->group);
	return task;
}

static const char *intern_name(const struct model *model, struct span name)
{
	g_autofree char *text = g_strndup(name.text, name.length);

	return g_string_chunk_insert_const(model->strings, text);
}

task_id tasks_comm(struct model *model, const struct record *record, enum phase_cause cause)
{
	if (is_nobody(model, record) && !record->synthesized)
		return 0;

	const bool is_exec = cause != PHASE_RENAME;
	const char *comm = intern_name(model, record->comm.name);
	task_id task = tasks_named(model, record->pid, record->tid);

	if (!task)
		return 0;
	if (is_exec && model->rules.follow_kernel)
		task = survive_exec(model, task);

	struct phase *phase = phase_at(model, life_at(model, task)->task.last_phase);
	group_id group = phase->group;
	const bool has_maps = space_at(model, group)->head.now.count;

	if (model->rules.drop_maps == DROP_AT_EXEC
		    ? is_exec
		    : model->rules.drop_maps == DROP_AT_COMM && has_maps)
		group = groups_new(model, GROUP_EXEC, group, task);
	else if (is_exec && has_maps)
		groups_start_image(model, group);

	/* A first name that the recorder looked up is one that the task had all along. */
	if (!phase->comm && (record->synthesized || phase->since == model->totals.events) &&
	    !is_exec)
		phase->comm = comm;
	if (is_exec || group != phase->group || phase->comm != comm)
		start_phase(model, task, cause, comm, group);
	return task;
}

task_id tasks_exit(struct model *model, const struct record *record)
{
	const task_id task = is_nobody(model, record) ? 0 : model_find_task(model, record->tid);

	end_task(model, task);
	return task;
}
