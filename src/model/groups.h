/* Making and changing map groups, at the event being replayed. */
#pragma once

#include "model/store.h"

/* With GROUP_CLONED it starts with @source's maps, and otherwise empty. */
group_id groups_new(struct model *model, enum group_origin origin, group_id source, task_id task);

/* Says that the maps which @group has now are of another program than the one that runs in it. */
void groups_start_image(struct model *model, group_id group);

/* A group that no task lives in keeps its past, but gives up the memory for its present. */
void groups_enter(struct model *model, group_id group);
void groups_leave(struct model *model, group_id group);

/* Brings back a released group's present, when a late record needs it. */
void groups_revive(struct model *model, group_id group);

static inline const struct snapshot *groups_now(struct model *model, group_id group)
{
	if (G_UNLIKELY(space_at(model, group)->released))
		groups_revive(model, group);
	return &space_at(model, group)->head.now;
}

/* Adds a map with @wanted's range, offset, file, permissions and cause, and does the fixups. */
map_id groups_place(struct model *model, group_id group, const struct map *wanted);

/* Makes a hole, unless nothing is there. */
bool groups_punch(struct model *model, group_id group, uint64_t start, uint64_t end,
		  enum map_cause cause);

/*
 * Adds those parts of @wanted where nothing is mapped. @source is the map that announced them, or
 * 0.
 */
void groups_fill_gaps(struct model *model, group_id group, const struct map *wanted, map_id source);

group_id groups_for_guest(const struct model *model, const struct record *record,
			  enum cpu_mode mode);

/* Where @record's addresses of @mode are looked up, if its task has @user_group. May be 0. */
static inline group_id groups_for_mode(const struct model *model, const struct record *record,
				       enum cpu_mode mode, group_id user_group)
{
	if (mode == MODE_USER)
		return user_group;
	if (mode == MODE_KERNEL)
		return model->kernel_group;
	return mode == MODE_OTHER ? 0 : groups_for_guest(model, record, mode);
}

/* The group for a kernel or guest map, made on first need. */
group_id groups_for_machine(struct model *model, const struct record *record, enum cpu_mode mode);
