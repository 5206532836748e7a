#include "config.h"

#include "live/census.h"

static void clear_entry(void *data)
{
	struct census_entry *entry = data;

	g_clear_pointer(&entry->threads, g_array_unref);
	proc_maps_clear(&entry->maps);
}

GArray *census_new(const GArray *processes, GHashTable *chosen)
{
	GArray *census = g_array_new(false, false, sizeof(struct census_entry));

	g_array_set_clear_func(census, clear_entry);
	for (unsigned i = 0; i < processes->len; i++) {
		const struct census_entry entry = {
			.status = g_array_index(processes, struct proc_status, i),
		};

		if (!chosen || g_hash_table_contains(chosen, GINT_TO_POINTER(entry.status.pid)))
			g_array_append_val(census, entry);
	}
	return census;
}

void census_read_threads(GArray *census)
{
	for (unsigned i = 0; i < census->len; i++) {
		struct census_entry *entry = &g_array_index(census, struct census_entry, i);

		entry->threads = proc_list_threads(entry->status.pid);
	}
}

static bool is_ended_leader(const struct census_entry *entry, int32_t tid)
{
	return tid == entry->status.pid && entry->status.leader_ended;
}

static void announce_thread(struct sieve *sieve, struct process *process,
			    const struct proc_thread *listed, int32_t parent, uint64_t time)
{
	struct thread *thread = thread_find(process, listed->tid);

	if (!thread)
		stream_put_birth(sieve->stream, time, process->pid, listed->tid, parent);
	if (!thread || strcmp(thread->name, listed->name) != 0)
		stream_put_name(sieve->stream, time, process->pid, listed);
	if (!thread)
		thread = thread_add(process, listed->tid, time);
	g_strlcpy(thread->name, listed->name, sizeof thread->name);
}

/* A leader that has exited is announced too: it is the process, and the parent of its threads. */
static struct process *announce_process(const struct census_entry *entry, struct sieve *sieve,
					uint64_t time)
{
	const struct proc_status *status = &entry->status;
	struct process *process = process_add(sieve->processes, status->pid, time);
	struct proc_thread leader = { .tid = status->pid };

	process->known_since = status->started;
	g_strlcpy(leader.name, status->name, sizeof leader.name);
	announce_thread(sieve, process, &leader, status->parent, time);
	if (status->leader_ended)
		g_hash_table_remove_all(process->threads);
	for (unsigned i = 0; entry->maps.maps && i < entry->maps.maps->len; i++)
		stream_put_map(sieve->stream, time, status->pid,
			       &g_array_index(entry->maps.maps, struct proc_map, i),
			       entry->maps.timed_out && i + 1 == entry->maps.maps->len);
	return process;
}

static void announce_entry(const struct census_entry *entry, struct sieve *sieve, GHashTable *born,
			   uint64_t time)
{
	const int32_t pid = entry->status.pid;
	struct process *process = process_find(sieve->processes, pid);

	if (!process)
		process = announce_process(entry, sieve, time);
	for (unsigned i = 0; i < entry->threads->len; i++) {
		const struct proc_thread *thread =
			&g_array_index(entry->threads, struct proc_thread, i);

		if (!is_ended_leader(entry, thread->tid) &&
		    !g_hash_table_contains(born, GINT_TO_POINTER(thread->tid)))
			announce_thread(sieve, process, thread, pid, time);
	}
}

void census_announce(const GArray *census, struct sieve *sieve, GHashTable *born, uint64_t time)
{
	for (unsigned i = 0; i < census->len; i++) {
		const struct census_entry *entry = &g_array_index(census, struct census_entry, i);

		if (!g_hash_table_contains(born, GINT_TO_POINTER(entry->status.pid)))
			announce_entry(entry, sieve, born, time);
	}
}

static GHashTable *list_living(const GArray *census)
{
	GHashTable *living = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < census->len; i++) {
		const struct census_entry *entry = &g_array_index(census, struct census_entry, i);

		for (unsigned j = 0; j < entry->threads->len; j++) {
			const int32_t tid =
				g_array_index(entry->threads, struct proc_thread, j).tid;

			if (!is_ended_leader(entry, tid))
				g_hash_table_add(living, GINT_TO_POINTER(tid));
		}
	}
	return living;
}

void census_bury(const GArray *census, struct sieve *sieve, uint64_t taken, uint64_t time)
{
	g_autoptr(GHashTable) living = list_living(census);
	GHashTableIter processes;
	GHashTableIter threads;
	struct process *process;
	struct thread *thread;

	g_hash_table_iter_init(&processes, sieve->processes);
	while (g_hash_table_iter_next(&processes, NULL, (void **)&process)) {
		g_hash_table_iter_init(&threads, process->threads);
		while (g_hash_table_iter_next(&threads, NULL, (void **)&thread)) {
			if (thread->known_since >= taken ||
			    g_hash_table_contains(living, GINT_TO_POINTER(thread->tid)))
				continue;
			stream_put_exit(sieve->stream, time, process->pid, thread->tid);
			g_hash_table_iter_remove(&threads);
		}
		if (!g_hash_table_size(process->threads))
			g_hash_table_iter_remove(&processes);
	}
}
