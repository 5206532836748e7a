/* The replay engine: gives each event its effect, as the model's rules have it. */
#include "config.h"

#include "model/exec_guess.h"
#include "model/files.h"
#include "model/fixups.h"
#include "model/groups.h"
#include "model/syscalls.h"
#include "model/tasks.h"

enum {
	BATCH_EVENTS = 32,
	KNOWN_PIECES_MAX = 256,
};

static uint32_t tally_for(struct model *model, map_id owner, uint16_t attr)
{
	struct map *map = map_at(model, owner);

	for (uint32_t id = map->tally; id; id = tally_at(model, id)->next)
		if (tally_at(model, id)->attr == attr)
			return id;
	*table_add(&model->tallies, struct tally) =
		(struct tally){ .attr = attr, .next = map->tally };
	return map->tally = ++model->totals.tallies;
}

static inline void charge(const struct model *model, uint32_t tally, const struct record *record)
{
	tally_at(model, tally)->samples++;
	tally_at(model, tally)->period += record->sample.period;
}

/* Samples come back to the same few pages, whose owners are kept until their group changes. */
static inline const struct hit *find_hit(struct model *model, group_id group,
					 const struct record *record)
{
	const uint64_t ip = record->sample.ip;
	const uint16_t attr = record->attr->index;
	const map_id last_change = space_at(model, group)->group.last_map;
	struct hit *hit = &model->recent_hits[((ip >> 12) * 7 + attr) % RECENT_HITS];

	if (G_UNLIKELY(ip - hit->start >= hit->size || hit->group != group ||
		       hit->last_change != last_change || hit->attr != attr)) {
		const struct piece piece = snapshot_find(model->pool, groups_now(model, group), ip);

		*hit = (struct hit){
			.start = piece.start,
			.size = piece.end - piece.start,
			.group = group,
			.last_change = last_change,
			.attr = attr,
			.owner = piece.map,
			.tally = tally_for(model, piece.map, attr),
		};
	}
	return hit;
}

static inline enum event_kind replay_sample(struct model *model, const struct record *record)
{
	const task_id task = tasks_named(model, record->pid, record->tid);
	const bool serves_replay = record->attr->raw.type == PERF_TYPE_TRACEPOINT &&
				   syscalls_uses_attr(model->syscalls, record->attr->index);

	set_subject(model, task);
	if (serves_replay && model->rules.follow_kernel)
		return syscalls_replay(model, task, record);

	const group_id group =
		groups_for_mode(model, record, record->mode, life_at(model, task)->group);
	struct event_facts *facts = facts_at(model, model->totals.events);

	if (serves_replay) {
		facts->map =
			snapshot_find(model->pool, groups_now(model, group), record->sample.ip).map;
	} else {
		const struct hit *hit = find_hit(model, group, record);

		facts->map = hit->owner;
		charge(model, hit->tally, record);
	}
	if (G_UNLIKELY(!facts->map))
		*table_add(&model->strays, event_id) = model->totals.events;
	return EVENT_SAMPLE;
}

static struct map map_from_record(struct model *model, const struct record *record,
				  enum file_kind kind)
{
	const struct map_record *map = &record->map;

	return (struct map){
		.start = map->start,
		/* A range that wraps ends with the address space. */
		.end = map->start + MIN(map->length, UINT64_MAX - map->start),
		.offset = map->offset,
		.file = files_intern(model, map->path, &map->identity, kind),
		.perms = map->perms,
		.cause = record->synthesized ? MAP_SNAPSHOT : MAP_ANNOUNCED,
	};
}

/* Whether the group has all of this already. */
static bool is_known(struct model *model, group_id group, const struct map *map)
{
	uint64_t covered = 0;

	snapshot_range(model->pool, groups_now(model, group), map->start, map->end, model->scratch);
	/* Placing it merges so many pieces, where looking at them again and again would not. */
	if (model->scratch->len > KNOWN_PIECES_MAX)
		return false;
	for (unsigned i = 0; i < model->scratch->len; i++) {
		const struct piece *piece = &g_array_index(model->scratch, struct piece, i);
		const struct map *old = map_at(model, piece->map);

		if (old->perms == map->perms && model_same_contents(model, old, map))
			covered += piece->end - piece->start;
	}
	return covered == map->end - map->start;
}

static map_id announce(struct model *model, group_id group, const struct record *record,
		       struct map *map)
{
	if (!model->rules.follow_kernel)
		return groups_place(model, group, map);
	if (record->closing) {
		/* It tells of the end, so it must not overrule what was announced before that. */
		map->cause = MAP_CLOSING;
		model->totals.has_closing_snapshot = model->closing_maps_to_charge = true;
		groups_fill_gaps(model, group, map, 0);
		return 0;
	}
	if (map->start == map->end || (record->synthesized && is_known(model, group, map)))
		return 0;
	return groups_place(model, group, map);
}

static void replay_machine_map(struct model *model, const struct record *record)
{
	struct map map = map_from_record(
		model, record, record->mode == MODE_GUEST_USER ? FILE_REGULAR : FILE_MODULE);

	/*
	 * A recorder that may not read kernel addresses writes zeros, which perf takes for
	 * everything.
	 */
	if (!map.end && file_at(model, map.file)->kind == FILE_KERNEL)
		map.end = UINT64_MAX;
	announce(model, groups_for_machine(model, record, record->mode), record, &map);
}

/*
 * Before it announces itself, execve copies its arguments to the top of the new address space. If
 * they take more than a page, that stack's growth is announced as if it were the old program's.
 */
static bool is_stack_of_next_program(const struct record *record)
{
	static const uint64_t tops[] = {
		0x7ffffffff000,  /* x86-64 */
		0x1000000000000, /* arm64 */
		0x800000000000,  /* ppc64 */
	};

	for (size_t i = 0; i < G_N_ELEMENTS(tops); i++)
		if (record->map.start + record->map.length == tops[i])
			return !record->synthesized && span_is(record->map.path, "//anon");
	return false;
}

static inline enum event_kind replay_map(struct model *model, const struct record *record)
{
	const struct span path = record->map.path;

	if (G_UNLIKELY(record->map.timed_out))
		g_array_append_val(model->cuts, model->totals.events);
	if (record->mode != MODE_USER && record->mode != MODE_OTHER) {
		replay_machine_map(model, record);
		return EVENT_MAP;
	}

	const task_id task = tasks_named(model, record->pid, record->tid);
	const group_id group = life_at(model, task)->group;

	set_subject(model, task);
	/* The idle task maps nothing: these are of many processes outside a pid namespace. */
	if (!task ||
	    (model->rules.follow_kernel && (record->pid == 0 || is_stack_of_next_program(record))))
		return EVENT_MAP;
	if (model->rules.follow_kernel && span_is(path, PATH_UNMAPPED)) {
		groups_punch(model, group, record->map.start,
			     record->map.start + record->map.length, MAP_UNMAPPED);
		return EVENT_UNMAP;
	}

	struct map map =
		map_from_record(model, record, record->map.huge ? FILE_ANONYMOUS : FILE_REGULAR);

	life_at(model, task)->last_map = announce(model, group, record, &map);
	if (!space_at(model, group)->vdso_event && span_is(path, "[vdso]"))
		space_at(model, group)->vdso_event = model->totals.events;
	return EVENT_MAP;
}

static enum event_kind replay_ksymbol(struct model *model, const struct record *record)
{
	const struct ksymbol_record *symbol = &record->ksymbol;
	const group_id group = groups_for_machine(model, record, MODE_KERNEL);
	const struct piece there =
		snapshot_find(model->pool, groups_now(model, group), symbol->start);

	if (symbol->unregister) {
		if (there.map &&
		    file_at(model, map_at(model, there.map)->file)->kind == FILE_KSYMBOL)
			groups_punch(model, group, there.start, there.end, MAP_UNMAPPED);
		return EVENT_UNMAP;
	}
	if (!there.map && symbol->start + symbol->length > symbol->start)
		groups_place(model, group,
			     &(const struct map){
				     .start = symbol->start,
				     .end = symbol->start + symbol->length,
				     .file = files_intern(model, symbol->name,
							  &(const struct file_identity){ 0 },
							  FILE_KSYMBOL),
				     .perms = PERM_READ | PERM_EXEC,
				     .cause = record->time ? MAP_ANNOUNCED : MAP_SNAPSHOT,
			     });
	return EVENT_MAP;
}

static bool is_unflagged_exec(const struct model *model, const struct record *record)
{
	if (!model->rules.follow_kernel || model->kernel_flags_exec)
		return false;

	const struct task *task = model_task(model, model_find_task(model, record->tid));

	/* Without timestamps nothing marks a snapshot, but its COMM is a task's first. */
	return (record->time || phase_at(model, task->last_phase)->comm) &&
	       exec_guess(model->recording, model->totals.events, record);
}

static enum event_kind replay_comm(struct model *model, const struct record *record)
{
	enum phase_cause cause = PHASE_RENAME;

	if (record->comm.exec) {
		cause = PHASE_EXEC;
		model->kernel_flags_exec = true;
	} else if (is_unflagged_exec(model, record)) {
		cause = PHASE_INFERRED_EXEC;
	}
	set_subject(model, tasks_comm(model, record, cause));
	return cause == PHASE_RENAME ? EVENT_COMM : EVENT_EXEC;
}

static enum event_kind replay_fork(struct model *model, const struct record *record)
{
	const task_id child = tasks_fork(model, record);

	set_subject(model, child);
	if (!record->synthesized)
		syscalls_note_fork(model, child);
	return EVENT_FORK;
}

static enum event_kind replay_loss(struct model *model, const struct record *record)
{
	g_array_append_val(model->losses, model->totals.events);
	model->totals.records_lost += record->lost;
	return EVENT_LOST;
}

static enum event_kind replay_sideband(struct model *model, const struct record *record)
{
	/* A guest's threads are not the host's, whatever their ids. */
	if (record->mode == MODE_GUEST_KERNEL || record->mode == MODE_GUEST_USER)
		return EVENT_OTHER;

	switch (record->type) {
	case PERF_RECORD_FORK:
		return replay_fork(model, record);
	case PERF_RECORD_COMM:
		return replay_comm(model, record);
	case PERF_RECORD_EXIT:
		set_subject(model, tasks_exit(model, record));
		return EVENT_EXIT;
	case PERF_RECORD_KSYMBOL:
		return replay_ksymbol(model, record);
	case PERF_RECORD_NAMESPACES:
		set_subject(model, tasks_named(model, record->pid, record->tid));
		return EVENT_OTHER;
	case PERF_RECORD_LOST:
		return replay_loss(model, record);
	default:
		set_subject(model, model_find_task(model, record->tid));
		return EVENT_OTHER;
	}
}

static void replay_next(struct model *model, const struct record *record)
{
	const event_id event = ++model->totals.events;
	enum event_kind kind;

	if (record->type == PERF_RECORD_SAMPLE)
		kind = replay_sample(model, record);
	else if (record_is_map(record))
		kind = replay_map(model, record);
	else
		kind = replay_sideband(model, record);
	*class_at(model, event) |= kind;
	model->totals.kinds[kind]++;
}

static void prefetch_trees(const struct model *model, const struct record *records, unsigned count)
{
	struct probe probes[BATCH_EVENTS];
	unsigned used = 0;

	for (const struct record *record = records; record < records + count; record++) {
		const bool is_map = record_is_map(record);
		const group_id group = life_at(model, tasks_recent(model, record->tid))->group;
		const struct snapshot *now = &space_at(model, group)->head.now;

		if (now->root && now->count >= PREFETCHED_GROUP_MAPS &&
		    (is_map || record->type == PERF_RECORD_SAMPLE))
			probes[used++] =
				(struct probe){ snapshot_root(now),
						is_map ? record->map.start : record->sample.ip };
	}
	maptree_prefetch(probes, used);
}

/* Each step is done for the whole batch, so that its waits for memory overlap. */
static void replay_batch(struct model *model, unsigned count)
{
	struct record records[BATCH_EVENTS];

	recording_read_many(model->recording, model->totals.events + 1, count, records);
	if (model->most_maps >= PREFETCHED_GROUP_MAPS)
		prefetch_trees(model, records, count);
	for (unsigned i = 0; i < count; i++)
		replay_next(model, &records[i]);
	fixups_settle(model);
}

/* Samples from before a closing snapshot get the owner that it shows, for want of any other. */
static void charge_to_closing_maps(struct model *model)
{
	for (uint32_t i = 0; i < model->strays.count; i++) {
		const event_id event = *table_at(&model->strays, event_id, i);
		struct record record;

		recording_read(model->recording, event, &record);
		if (record.type != PERF_RECORD_SAMPLE)
			continue;

		const group_id group = groups_for_mode(model, &record, record.mode,
						       model_event_phase(model, event)->group);
		const map_id owner =
			snapshot_find(model->pool, groups_now(model, group), record.sample.ip).map;

		if (!owner || map_at(model, owner)->cause != MAP_CLOSING)
			continue;

		struct tally *unowned = tally_at(model, tally_for(model, 0, record.attr->index));

		unowned->samples--;
		unowned->period -= record.sample.period;
		facts_at(model, event)->map = owner;
		charge(model, tally_for(model, owner, record.attr->index), &record);
	}
}

/* A pipe tells of its perf events and their formats as it goes. */
static void learn_attrs(struct model *model)
{
	const unsigned count = recording_attr_count(model->recording);
	const bool has_formats = recording_info(model->recording)->tracepoints;

	if (count == model->attrs_seen && has_formats == model->formats_seen)
		return;
	model->attrs_seen = count;
	model->formats_seen = has_formats;
	model->kernel_flags_exec |= exec_is_flagged(model->recording);
	for (unsigned i = 0; i < count; i++)
		model->totals.sees_data_maps |= recording_attr(model->recording, i)->raw.mmap_data;
	syscalls_learn_attrs(model);
}

bool model_advance(struct model *model, event_id limit)
{
	const bool complete = recording_is_complete(model->recording);
	event_id ready = recording_count(model->recording) - model->totals.events;

	learn_attrs(model);
	if (!complete && model->rules.follow_kernel && !model->kernel_flags_exec)
		ready -= MIN(ready, EXEC_GUESS_EVENTS);

	const event_id count = MIN(ready, limit);

	table_extend(&model->facts, sizeof(struct event_facts), count);
	table_extend(&model->classes, sizeof(event_class), count);
	for (event_id done = 0; done < count; done += BATCH_EVENTS)
		replay_batch(model, MIN(BATCH_EVENTS, count - done));

	if (complete && count == ready && model->closing_maps_to_charge) {
		model->closing_maps_to_charge = false;
		charge_to_closing_maps(model);
		return true;
	}
	return count;
}
