#include "config.h"

#include "model/fixups.h"
#include "model/groups.h"

/*
 * A checkpoint costs the nodes that are copied after it, some 160 bytes each once they are packed,
 * and bounds the replay that reaches a past moment. The next is taken when many changes have paid
 * for each node; or, to keep that replay within a frame of the screen, sooner, unless the changes
 * are spread over so many nodes that memory matters more.
 */
enum {
	CHECKPOINT_MIN_CHANGES = 256,
	CHECKPOINT_MAX_CHANGES = 32768,
	CHANGES_PER_NODE = 40,
	MANY_NODES = 10000,
};

static struct snapshot take_checkpoint(struct model *model, struct space *space)
{
	if (space->changes_since_checkpoint) {
		const struct checkpoint checkpoint = { maptree_freeze(&space->head, model->pool),
						       space->group.last_map };

		if (!space->checkpoints)
			space->checkpoints = g_array_new(FALSE, FALSE, sizeof checkpoint);
		g_array_append_val(space->checkpoints, checkpoint);
		space->changes_since_checkpoint = 0;
	}
	return space->head.now;
}

static bool is_checkpoint_due(const struct space *space)
{
	const uint64_t changes = space->changes_since_checkpoint;
	const uint64_t nodes = space->head.copied;

	if (changes < CHECKPOINT_MIN_CHANGES)
		return false;
	return changes >= CHANGES_PER_NODE * nodes ||
	       (changes >= CHECKPOINT_MAX_CHANGES && nodes < MANY_NODES);
}

group_id groups_new(struct model *model, enum group_origin origin, group_id source, task_id task)
{
	const event_id now = model->totals.events;
	struct space *space = table_add(&model->spaces, struct space);

	if (origin == GROUP_CLONED) {
		groups_now(model, source);
		space->birth.snapshot = take_checkpoint(model, space_at(model, source));
		space->image = space_at(model, source)->image;
		model->totals.maps_cloned += space->birth.snapshot.count;
	}
	space->group = (struct group){ .origin = origin,
				       .source = source,
				       .task = task,
				       .born = now,
				       .inherited = space->birth.snapshot.count };
	space->peak_size = space->birth.snapshot.size;
	space->peak_event = now;
	maptree_start(&space->head, space->birth.snapshot);
	return ++model->totals.groups;
}

void groups_start_image(struct model *model, group_id group)
{
	struct space *space = space_at(model, group);

	space->image = chain_add(&model->images, space->image, model->totals.events);
}

void groups_enter(struct model *model, group_id group)
{
	space_at(model, group)->users++;
}

void groups_leave(struct model *model, group_id group)
{
	struct space *space = space_at(model, group);

	/* Reviving costs a replay, which no group may ask for twice. */
	if (--space->users || space->released || space->revived || !space->changes_since_checkpoint)
		return;
	maptree_release(&space->head, model->pool);
	space->released = true;
}

void groups_revive(struct model *model, group_id group)
{
	struct space *space = space_at(model, group);
	const struct checkpoint *from =
		space->checkpoints ? &g_array_index(space->checkpoints, struct checkpoint,
						    space->checkpoints->len - 1)
				   : &space->birth;

	maptree_start(&space->head, from->snapshot);
	for (map_id map = change_after(model, group, from->last); map;
	     map = map_at(model, map)->next)
		apply_change(model, &space->head, map);
	space->released = false;
	space->revived = true;
}

static map_id add_map(struct model *model, struct group *group, const struct map *wanted)
{
	const map_id id = ++model->totals.maps;
	struct map *map = table_add(&model->maps, struct map);
	struct event_facts *facts = facts_at(model, model->totals.events);

	*map = (struct map){ .start = wanted->start,
			     .end = wanted->end,
			     .offset = wanted->offset,
			     .file = wanted->file,
			     .event = model->totals.events,
			     .perms = wanted->perms,
			     .cause = wanted->cause };
	*(group->last_map ? &map_at(model, group->last_map)->next : &group->first_map) = id;
	group->last_map = id;
	if (!facts->map)
		facts->map = id;
	if (map->file) {
		struct file *file = file_at(model, map->file);

		if (!file->map_count++)
			file->first_map = id;
		file->executable |= (map->perms & PERM_EXEC) != 0;
	}
	return id;
}

map_id groups_place(struct model *model, group_id group, const struct map *wanted)
{
	groups_now(model, group);

	struct space *space = space_at(model, group);
	const map_id id = add_map(model, &space->group, wanted);

	space->changes_since_checkpoint++;
	apply_change(model, &space->head, id);
	fixups_note(model, group, id);
	if (!map_is_hole(wanted))
		space->group.overlaps += model->victims.count;
	model->most_maps = MAX(model->most_maps, space->head.now.count);
	if (space->head.now.size > space->peak_size) {
		space->peak_size = space->head.now.size;
		space->peak_event = model->totals.events;
	}
	if (is_checkpoint_due(space))
		take_checkpoint(model, space);
	return id;
}

bool groups_punch(struct model *model, group_id group, uint64_t start, uint64_t end,
		  enum map_cause cause)
{
	snapshot_range(model->pool, groups_now(model, group), start, end, model->scratch);
	if (!model->scratch->len)
		return false;
	groups_place(model, group,
		     &(const struct map){ .start = start, .end = end, .cause = cause });
	return true;
}

void groups_fill_gaps(struct model *model, group_id group, const struct map *wanted, map_id source)
{
	const struct piece beyond = { wanted->end, wanted->end, 0 };
	struct map gap = *wanted;

	snapshot_range(model->pool, groups_now(model, group), wanted->start, wanted->end,
		       model->scratch);
	g_array_append_val(model->scratch, beyond);
	for (unsigned i = 0; i < model->scratch->len; i++) {
		const struct piece *taken = &g_array_index(model->scratch, struct piece, i);

		gap.end = taken->start;
		gap.offset = wanted->offset + (gap.start - wanted->start);
		if (gap.start < gap.end)
			set_source(model, groups_place(model, group, &gap), source);
		gap.start = taken->end;
	}
}

static uint64_t guest_key(int32_t pid, enum cpu_mode mode)
{
	return (uint64_t)mode << 32 | (uint32_t)MAX(pid, 0);
}

static group_id find_guest(const struct model *model, int32_t pid, enum cpu_mode mode)
{
	const uint64_t key = guest_key(pid, mode);

	return GPOINTER_TO_UINT(g_hash_table_lookup(model->guest_groups, &key));
}

group_id groups_for_guest(const struct model *model, const struct record *record,
			  enum cpu_mode mode)
{
	const group_id own = find_guest(model, record->pid, mode);

	/* perf kvm describes a guest whose process it does not know as process 0. */
	return own ? own : find_guest(model, 0, mode);
}

group_id groups_for_machine(struct model *model, const struct record *record, enum cpu_mode mode)
{
	if (mode == MODE_KERNEL) {
		if (!model->kernel_group)
			model->kernel_group = groups_new(model, GROUP_KERNEL, 0, 0);
		return model->kernel_group;
	}

	const uint64_t key = guest_key(record->pid, mode);
	group_id group = find_guest(model, record->pid, mode);

	if (!group) {
		group = groups_new(model, GROUP_GUEST, 0, 0);
		g_hash_table_insert(model->guest_groups, g_memdup2(&key, sizeof key),
				    GUINT_TO_POINTER(group));
	}
	return group;
}
