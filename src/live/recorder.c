#include "config.h"

#include "live/recorder.h"

#include <errno.h>

#include "live/census.h"
#include "live/reread.h"

enum {
	PROMPT_READS = 6, /* of one process's maps; then the pause doubles with each */
	MOST_READS = 14,
	FIRST_PAUSE_MS = 50,
	CLOSING_READS = 3,
	/* Reading /proc must not feed an overload: it gets this share of the time at most. */
	RECOVERY_SHARE = 10,
	RECOVERY_PAUSE_MS = 250,
};

struct recorder {
	const struct capture_options *options;
	struct rings *rings;
	struct sieve sieve;
	struct batch batch; /* the latest; at first, the calls that were under way */
	uint64_t began;
	uint64_t recovered_from; /* this many lost records */
	uint64_t next_recovery;
};

struct recorder *recorder_new(const struct events *events, struct stream *stream,
			      const struct capture_options *options)
{
	struct recorder *recorder = g_new0(struct recorder, 1);

	recorder->options = options;
	recorder->rings = events->rings;
	sieve_init(&recorder->sieve, events, stream, options->system_wide);
	/* Until now some events were open and others not, so their records would mislead. */
	rings_take(recorder->rings, &recorder->batch);
	sieve_keep_open_calls(&recorder->sieve, &recorder->batch);
	recorder->began = recorder->batch.horizon;
	return recorder;
}

void recorder_free(struct recorder *recorder)
{
	sieve_clear(&recorder->sieve);
	batch_clear(&recorder->batch);
	g_free(recorder);
}

void recorder_await(struct recorder *recorder, int32_t pid)
{
	recorder->sieve.awaited = pid;
}

uint64_t recorder_lost(const struct recorder *recorder)
{
	return recorder->sieve.lost;
}

static struct process *find(const struct recorder *recorder, int32_t pid)
{
	return process_find(recorder->sieve.processes, pid);
}

static void catch_up(struct recorder *recorder)
{
	rings_take(recorder->rings, &recorder->batch);
	sieve_pass(&recorder->sieve, &recorder->batch);
}

static bool read_maps(const struct recorder *recorder, int32_t pid, struct proc_maps *out)
{
	return proc_read_maps(pid, recorder->options->proc_map_timeout_ms, out);
}

static GArray *list_targets(const struct recorder *recorder, const GArray *pids)
{
	if (recorder->options->system_wide)
		return proc_list_processes();

	GArray *processes = g_array_new(false, false, sizeof(struct proc_status));
	struct proc_status status;

	for (unsigned i = 0; i < pids->len; i++)
		if (proc_read_status(g_array_index(pids, int32_t, i), &status))
			g_array_append_val(processes, status);
	return processes;
}

static unsigned read_first_maps(const struct recorder *recorder, GArray *census, GHashTable *mapped)
{
	unsigned refused = 0;

	for (unsigned i = 0; i < census->len; i++) {
		struct census_entry *entry = &g_array_index(census, struct census_entry, i);

		if (read_maps(recorder, entry->status.pid, &entry->maps))
			g_hash_table_add(mapped, GINT_TO_POINTER(entry->status.pid));
		else
			refused += errno == EACCES || errno == EPERM;
	}
	return refused;
}

static void begin_first_read(struct recorder *recorder, const struct census_entry *entry)
{
	struct process *process = find(recorder, entry->status.pid);

	if (process && entry->maps.maps) {
		sieve_doubt(&recorder->sieve, process, USER_SPACE);
		doubts_begin_read(&process->doubts);
		process->is_compared_at_end = !recorder->sieve.events->tracepoints &&
					      !recorder->options->system_wide &&
					      !entry->maps.timed_out;
	}
}

/* The maps were announced before the records of their time, which have since corrected them. */
static void end_first_read(struct recorder *recorder, struct census_entry *entry)
{
	struct process *process = find(recorder, entry->status.pid);

	if (!process || !entry->maps.maps)
		return;

	struct ranges right = doubts_end_read(&process->doubts, &entry->maps);

	ranges_clear(&right);
	if (process->is_compared_at_end) {
		process->first_maps = entry->maps;
		entry->maps = (struct proc_maps){ 0 };
	}
}

unsigned recorder_attach(struct recorder *recorder, const GArray *pids, GHashTable *mapped)
{
	struct sieve *sieve = &recorder->sieve;
	g_autoptr(GArray) targets = list_targets(recorder, pids);
	g_autoptr(GArray) census = census_new(targets, NULL);
	g_autoptr(GHashTable) born = g_hash_table_new(NULL, NULL);
	const unsigned refused = read_first_maps(recorder, census, mapped);
	struct batch during_maps = { 0 };
	struct batch during_names = { 0 };

	rings_take(recorder->rings, &during_maps);
	census_read_threads(census);
	rings_take(recorder->rings, &during_names);
	sieve_find_births(sieve, &during_maps, born);
	sieve_find_births(sieve, &during_names, born);
	census_announce(census, sieve, born, 0);

	for (unsigned i = 0; i < census->len; i++)
		begin_first_read(recorder, &g_array_index(census, struct census_entry, i));
	sieve_pass(sieve, &recorder->batch);
	sieve_pass(sieve, &during_maps);
	for (unsigned i = 0; i < census->len; i++)
		end_first_read(recorder, &g_array_index(census, struct census_entry, i));
	sieve_pass(sieve, &during_names);
	batch_clear(&during_maps);
	batch_clear(&during_names);
	return refused;
}

/* The stream is brought up to date on both sides of the read, to learn what happened during it. */
static void reread(struct recorder *recorder, int32_t pid)
{
	struct proc_maps maps;

	catch_up(recorder);
	if (!find(recorder, pid))
		return;
	doubts_begin_read(&find(recorder, pid)->doubts);
	if (!read_maps(recorder, pid, &maps)) {
		doubts_clear(&find(recorder, pid)->doubts);
		return;
	}
	catch_up(recorder);

	struct process *process = find(recorder, pid);

	if (process) {
		struct ranges right = doubts_end_read(&process->doubts, &maps);
		const uint64_t now = recorder->batch.horizon;

		reread_announce(recorder->sieve.stream, now, pid, &maps, &right);
		ranges_clear(&right);
		if (++process->reads >= PROMPT_READS && process->reads < MOST_READS)
			process->next_read = now + (FIRST_PAUSE_MS * NS_PER_MS
						    << (process->reads - PROMPT_READS));
	}
	proc_maps_clear(&maps);
}

static bool has_doubts(const struct recorder *recorder, int32_t pid)
{
	const struct process *process = find(recorder, pid);

	return process && doubts_remain(&process->doubts);
}

static bool is_due(const struct recorder *recorder, int32_t pid)
{
	const struct process *process = find(recorder, pid);

	return process->reads < MOST_READS && process->next_read <= recorder->batch.horizon;
}

static void reread_doubted(struct recorder *recorder, bool closing)
{
	g_autoptr(GList) pids = g_hash_table_get_keys(recorder->sieve.doubted);

	for (const GList *item = pids; item; item = item->next) {
		const int32_t pid = GPOINTER_TO_INT(item->data);

		for (unsigned reads = 0; has_doubts(recorder, pid) &&
					 (closing ? reads < CLOSING_READS : is_due(recorder, pid));
		     reads++)
			reread(recorder, pid);
		if (!has_doubts(recorder, pid))
			g_hash_table_remove(recorder->sieve.doubted, item->data);
	}
}

/* Those that are followed, unless their pids have gone to strangers, and their new children. */
static GHashTable *choose_family(const struct recorder *recorder, const GArray *processes)
{
	GHashTable *family = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < processes->len; i++) {
		const struct proc_status *status = &g_array_index(processes, struct proc_status, i);
		const struct process *known = find(recorder, status->pid);

		if (known ? status->started <= known->known_since + NS_PER_MS
			  : status->pid == recorder->sieve.awaited)
			g_hash_table_add(family, GINT_TO_POINTER(status->pid));
	}
	proc_add_descendants(family, processes, recorder->began);
	return family;
}

static void doubt_everything(struct recorder *recorder)
{
	GHashTableIter each;
	struct process *process;

	g_hash_table_iter_init(&each, recorder->sieve.processes);
	while (g_hash_table_iter_next(&each, NULL, (void **)&process)) {
		process->reads = 0;
		process->next_read = 0;
		process_forget_calls(process);
		sieve_doubt(&recorder->sieve, process, USER_SPACE);
	}
}

/* Any record may be among those lost: finds the tasks that came and went, and doubts all maps. */
static void recover(struct recorder *recorder)
{
	struct sieve *sieve = &recorder->sieve;
	const uint64_t began = recorder->batch.horizon;
	g_autoptr(GArray) processes = proc_list_processes();
	g_autoptr(GHashTable) family = choose_family(recorder, processes);
	g_autoptr(GArray) census = census_new(processes, sieve->keeps_all ? NULL : family);
	g_autoptr(GHashTable) born = g_hash_table_new(NULL, NULL);

	recorder->recovered_from = sieve->lost;
	census_read_threads(census);
	rings_take(recorder->rings, &recorder->batch);
	sieve_find_births(sieve, &recorder->batch, born);
	census_announce(census, sieve, born, began);
	sieve_pass(sieve, &recorder->batch);
	census_bury(census, sieve, began, recorder->batch.horizon);
	doubt_everything(recorder);
	reread_doubted(recorder, false);

	const uint64_t now = event_clock_ns();

	recorder->next_recovery =
		now + MAX(RECOVERY_PAUSE_MS * NS_PER_MS, (now - began) * RECOVERY_SHARE);
}

static void step(struct recorder *recorder, bool closing)
{
	rings_flush_losses(recorder->rings);
	catch_up(recorder);
	if (recorder->sieve.lost > recorder->recovered_from && proc_is_ours() &&
	    (closing || recorder->next_recovery <= recorder->batch.horizon))
		recover(recorder);
	reread_doubted(recorder, closing);
	stream_end_round(recorder->sieve.stream);
}

void recorder_step(struct recorder *recorder)
{
	step(recorder, false);
}

/* Without tracepoints, munmap and mremap leave no record; but the end can be put right. */
static void doubt_silent_changes(struct recorder *recorder)
{
	GHashTableIter each;
	struct process *process;
	struct proc_maps maps;

	g_hash_table_iter_init(&each, recorder->sieve.processes);
	while (g_hash_table_iter_next(&each, NULL, (void **)&process)) {
		if (!process->is_compared_at_end || !read_maps(recorder, process->pid, &maps))
			continue;
		if (!maps.timed_out)
			reread_doubt_changes(process, &maps);
		g_hash_table_add(recorder->sieve.doubted, GINT_TO_POINTER(process->pid));
		proc_maps_clear(&maps);
	}
}

void recorder_finish(struct recorder *recorder)
{
	catch_up(recorder);
	doubt_silent_changes(recorder);
	step(recorder, true);
}
