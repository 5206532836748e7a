/* The living processes and threads whose records are kept. */
#pragma once

#include "live/doubts.h"

struct thread {
	int32_t tid;
	char name[TASK_NAME_SIZE];
	uint64_t known_since;
	struct call call;
	GHashTable *reporters; /* if events may repeat: a CPU, to the one event that counts there */
};

struct process {
	int32_t pid;
	uint64_t known_since;
	GHashTable *threads; /* tid to struct thread */
	struct doubts doubts;
	unsigned reads;     /* of its maps, since the last loss */
	uint64_t next_read; /* not before this time */
	/* It was attached to without tracepoints. Otherwise the two that follow are empty. */
	bool is_compared_at_end;
	struct proc_maps first_maps;
	struct ranges mapped_since;
};

/* An empty table from pid to struct process, which frees what is removed from it. */
GHashTable *processes_new(void);

static inline struct process *process_find(GHashTable *processes, int32_t pid)
{
	return g_hash_table_lookup(processes, GINT_TO_POINTER(pid));
}

static inline struct thread *thread_find(const struct process *process, int32_t tid)
{
	return g_hash_table_lookup(process->threads, GINT_TO_POINTER(tid));
}

/* Each replaces any that has the same id. */
struct process *process_add(GHashTable *processes, int32_t pid, uint64_t time);
struct thread *thread_add(struct process *process, int32_t tid, uint64_t time);

/* For when the records of their exits may be lost. */
void process_forget_calls(struct process *process);

/* Puts @range in doubt, but for what calls under way will settle. */
void process_doubt(struct process *process, struct range range);
