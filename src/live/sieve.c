#include "config.h"

#include "live/sieve.h"

void sieve_init(struct sieve *sieve, const struct events *events, struct stream *stream,
		bool keeps_all)
{
	*sieve = (struct sieve){
		.events = events,
		.stream = stream,
		.keeps_all = keeps_all,
		.processes = processes_new(),
		.doubted = g_hash_table_new(NULL, NULL),
	};
}

void sieve_clear(struct sieve *sieve)
{
	g_hash_table_unref(sieve->processes);
	g_hash_table_unref(sieve->doubted);
}

static void note_doubts(struct sieve *sieve, const struct process *process)
{
	if (doubts_remain(&process->doubts))
		g_hash_table_add(sieve->doubted, GINT_TO_POINTER(process->pid));
}

void sieve_doubt(struct sieve *sieve, struct process *process, struct range range)
{
	process_doubt(process, range);
	note_doubts(sieve, process);
}

static bool decode(const struct sieve *sieve, struct perf_event_header *bytes, struct record *out)
{
	return record_parse((const uint8_t *)bytes, events_attr(sieve->events, *id_of(bytes)), out);
}

/* Of two events on one thread and CPU, the first to report counts. */
static bool is_repeat(const struct sieve *sieve, struct perf_event_header *bytes)
{
	const struct stamp *stamp = stamp_of(bytes);
	const struct process *process = process_find(sieve->processes, stamp->pid);
	struct thread *thread = process ? thread_find(process, stamp->tid) : NULL;

	if (!thread)
		return false;
	if (!thread->reporters)
		thread->reporters = g_hash_table_new(NULL, NULL);

	void *cpu = GUINT_TO_POINTER(stamp->cpu);
	void *id = GSIZE_TO_POINTER(*id_of(bytes));
	const void *reporter = g_hash_table_lookup(thread->reporters, cpu);

	if (!reporter)
		g_hash_table_insert(thread->reporters, cpu, id);
	return reporter && reporter != id;
}

/* One that was first met in mid-life has maps that no record announced. */
static struct process *meet_process(struct sieve *sieve, int32_t pid, uint64_t time)
{
	struct process *process = process_find(sieve->processes, pid);

	if (!process && sieve->keeps_all) {
		process = process_add(sieve->processes, pid, time);
		sieve_doubt(sieve, process, USER_SPACE);
	}
	return process;
}

static struct thread *meet_thread(struct process *process, const struct record *record)
{
	struct thread *thread = thread_find(process, record->tid);

	return thread ? thread : thread_add(process, record->tid, record->time);
}

static bool follow_fork(struct sieve *sieve, const struct record *fork)
{
	struct process *parent = process_find(sieve->processes, fork->task.ppid);
	const struct thread *creator = parent ? thread_find(parent, fork->task.ptid) : NULL;
	char name[TASK_NAME_SIZE];

	g_strlcpy(name, creator ? creator->name : "", sizeof name);
	/* If the pid was followed, that process has ended unseen, and this may be a stranger. */
	if (fork->pid != fork->task.ppid)
		g_hash_table_remove(sieve->processes, GINT_TO_POINTER(fork->pid));

	struct process *child = parent;

	if (!parent) {
		child = meet_process(sieve, fork->pid, fork->time);
	} else if (fork->pid != fork->task.ppid) {
		child = process_add(sieve->processes, fork->pid, fork->time);
		doubts_inherit(&child->doubts, &parent->doubts);
		note_doubts(sieve, child);
	}
	if (child)
		g_strlcpy(thread_add(child, fork->tid, fork->time)->name, name, sizeof name);
	return child;
}

static bool follow_exit(struct sieve *sieve, const struct record *exit)
{
	const struct process *process = process_find(sieve->processes, exit->pid);

	if (!process || !g_hash_table_remove(process->threads, GINT_TO_POINTER(exit->tid)))
		return false;
	if (!g_hash_table_size(process->threads))
		g_hash_table_remove(sieve->processes, GINT_TO_POINTER(exit->pid));
	return true;
}

static bool follow_comm(struct sieve *sieve, const struct record *record)
{
	const struct span name = record->comm.name;
	/* An exec leaves one thread, with the leader's id, and announces every map. */
	const bool starts_anew = record->comm.exec && (record->pid == sieve->awaited ||
						       process_find(sieve->processes, record->pid));
	struct process *process = starts_anew
					  ? process_add(sieve->processes, record->pid, record->time)
					  : meet_process(sieve, record->pid, record->time);

	if (!process)
		return false;
	if (record->pid == sieve->awaited)
		sieve->awaited = 0;
	g_snprintf(meet_thread(process, record)->name, TASK_NAME_SIZE, "%.*s", (int)name.length,
		   name.text);
	return true;
}

static bool follow_map(struct sieve *sieve, const struct record *record)
{
	struct process *process = meet_process(sieve, record->pid, record->time);
	const struct range range = { record->map.start, record->map.start + record->map.length };

	if (!process)
		return false;
	meet_thread(process, record);
	doubts_settle(&process->doubts, range);
	if (process->is_compared_at_end)
		ranges_add(&process->mapped_since, range);
	return true;
}

/* Updates the followed tasks; true if @record is about one of them. */
static bool follow(struct sieve *sieve, const struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_FORK:
		return follow_fork(sieve, record);
	case PERF_RECORD_EXIT:
		return follow_exit(sieve, record);
	case PERF_RECORD_COMM:
		return follow_comm(sieve, record);
	case PERF_RECORD_MMAP2:
		return follow_map(sieve, record);
	default:
		return sieve->keeps_all || process_find(sieve->processes, record->pid);
	}
}

static void follow_call(struct sieve *sieve, const struct record *sample,
			const struct tracefs_event *tracepoint)
{
	struct process *process = meet_process(sieve, sample->pid, sample->time);
	struct call *call = &meet_thread(process, sample)->call;
	uint64_t result[CALL_VALUES];

	if (tracepoint->is_entry) {
		*call = (struct call){ .entry = tracepoint };
		tracefs_read_values(tracepoint, sample, call->arguments);
		doubts_enter_call(&process->doubts, call);
		return;
	}

	const bool was_entered = call->entry && call->entry->call == tracepoint->call;

	tracefs_read_values(tracepoint, sample, result);
	if (was_entered)
		stream_put_mark(sieve->stream, sample->time, sample->pid,
				doubts_exit_call(&process->doubts, call, result[0]), PATH_UNKNOWN);
	call->entry = NULL;
	/* It began before the capture did: nothing says what it changed, or when. */
	if (!was_entered && !call_failed(result[0]))
		process_doubt(process, USER_SPACE);
	note_doubts(sieve, process);
}

/* The kernel signs a loss with the task that next wrote to the ring, which may be a stranger. */
static void pass_loss(struct sieve *sieve, struct perf_event_header *bytes, uint64_t count)
{
	struct trailer *trailer = trailer_of(bytes);
	uint64_t *lost_by = (uint64_t *)(bytes + 1);

	trailer->stamp.pid = trailer->stamp.tid = -1;
	trailer->id = *lost_by = CLOCK_EVENT_ID;
	stream_put_record(sieve->stream, bytes);
	sieve->lost += count;
}

static void pass(struct sieve *sieve, struct perf_event_header *bytes)
{
	struct record record;

	if (!decode(sieve, bytes, &record))
		return;
	if (record.type == PERF_RECORD_LOST) {
		pass_loss(sieve, bytes, record.lost);
		return;
	}
	/* Tasks outside our PID namespace have pid 0, and those that were reaped have -1. */
	if (record.pid <= 0 || record.tid <= 0 ||
	    (sieve->events->may_repeat && is_repeat(sieve, bytes)) || !follow(sieve, &record))
		return;

	const struct tracefs_event *tracepoint =
		record.type == PERF_RECORD_SAMPLE ? events_tracepoint(sieve->events, record.attr)
						  : NULL;

	if (tracepoint)
		tracefs_scrub(tracepoint, &record);
	*id_of(bytes) = CLOCK_EVENT_ID + record.attr->index;
	stream_put_record(sieve->stream, bytes);
	if (tracepoint && tracepoint->call != CALL_OTHER)
		follow_call(sieve, &record, tracepoint);
}

void sieve_pass(struct sieve *sieve, const struct batch *batch)
{
	for (struct perf_event_header *bytes = NULL; (bytes = batch_next(batch, bytes));)
		pass(sieve, bytes);
}

void sieve_keep_open_calls(const struct sieve *sieve, struct batch *batch)
{
	g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
	GByteArray *kept = g_byte_array_new();
	struct perf_event_header *bytes = NULL;

	while ((bytes = batch_next(batch, bytes))) {
		const struct tracefs_event *tracepoint =
			events_tracepoint(sieve->events, events_attr(sieve->events, *id_of(bytes)));

		if (bytes->type == PERF_RECORD_SAMPLE && tracepoint)
			g_hash_table_insert(entries, GINT_TO_POINTER(stamp_of(bytes)->tid),
					    tracepoint->is_entry ? bytes : NULL);
	}
	while ((bytes = batch_next(batch, bytes)))
		if (g_hash_table_lookup(entries, GINT_TO_POINTER(stamp_of(bytes)->tid)) == bytes)
			g_byte_array_append(kept, (const uint8_t *)bytes, bytes->size);
	g_byte_array_unref(batch->records);
	batch->records = kept;
}

void sieve_find_births(const struct sieve *sieve, const struct batch *batch, GHashTable *born)
{
	struct record fork;

	for (struct perf_event_header *bytes = NULL; (bytes = batch_next(batch, bytes));)
		if (bytes->type == PERF_RECORD_FORK && decode(sieve, bytes, &fork))
			g_hash_table_add(born, GINT_TO_POINTER(fork.tid));
}
