#include "config.h"

#include "live/followed.h"

static void thread_free(void *data)
{
	struct thread *thread = data;

	g_clear_pointer(&thread->reporters, g_hash_table_unref);
	g_free(thread);
}

static void process_free(void *data)
{
	struct process *process = data;

	g_hash_table_unref(process->threads);
	doubts_clear(&process->doubts);
	proc_maps_clear(&process->first_maps);
	ranges_clear(&process->mapped_since);
	g_free(process);
}

GHashTable *processes_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, process_free);
}

struct process *process_add(GHashTable *processes, int32_t pid, uint64_t time)
{
	struct process *process = g_new0(struct process, 1);

	process->pid = pid;
	process->known_since = time;
	process->threads = g_hash_table_new_full(NULL, NULL, NULL, thread_free);
	g_hash_table_insert(processes, GINT_TO_POINTER(pid), process);
	return process;
}

struct thread *thread_add(struct process *process, int32_t tid, uint64_t time)
{
	struct thread *thread = g_new0(struct thread, 1);

	thread->tid = tid;
	thread->known_since = time;
	g_hash_table_insert(process->threads, GINT_TO_POINTER(tid), thread);
	return thread;
}

void process_forget_calls(struct process *process)
{
	GHashTableIter each;
	struct thread *thread;

	g_hash_table_iter_init(&each, process->threads);
	while (g_hash_table_iter_next(&each, NULL, (void **)&thread))
		thread->call.entry = NULL;
}

void process_doubt(struct process *process, struct range range)
{
	GHashTableIter each;
	struct thread *thread;

	ranges_add(&process->doubts.unsure, range);
	g_hash_table_iter_init(&each, process->threads);
	while (g_hash_table_iter_next(&each, NULL, (void **)&thread))
		if (thread->call.entry)
			doubts_enter_call(&process->doubts, &thread->call);
}
