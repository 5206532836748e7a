#include "config.h"

#include "model/fixups.h"
#include "model/past.h"

enum {
	PAIRS = 1024,
	PREFETCHED_CHANGES = 32,
	/*
	 * Changes further than this many events before the goal are not worth being able to undo.
	 */
	UNDO_EVENTS = 8192,
};

/* The state with every change up to an event, and within that event those below a map's number. */
struct moment {
	event_id event;
	map_id below;
};

struct step {
	map_id earlier; /* the view's `last` before it */
	uint32_t victims;
};

/* A private tree that can be moved through one group's changes, in both directions. */
struct view {
	group_id group;
	map_id last;
	struct maptree tree;
	GArray *steps;
	GArray *victims; /* of all those steps */
};

/* Two, so that a look at where a map came from leaves the one at the cursor in its place. */
struct pair {
	struct view views[2];
	unsigned latest;
};

struct past {
	struct pair pairs[PAIRS];
};

struct past *past_new(void)
{
	return g_new0(struct past, 1);
}

void past_free(struct past *past)
{
	for (unsigned i = 0; i < 2 * PAIRS; i++) {
		struct view *view = &past->pairs[i / 2].views[i % 2];

		g_clear_pointer(&view->steps, g_array_unref);
		g_clear_pointer(&view->victims, g_array_unref);
	}
	g_free(past);
}

static inline bool has_happened(const struct model *model, map_id map, struct moment moment)
{
	return map < moment.below && map_at(model, map)->event <= moment.event;
}

static const struct checkpoint *checkpoint_before(const struct model *model,
						  const struct space *space, struct moment moment)
{
	const struct checkpoint *found = &space->birth;
	unsigned low = 0;
	unsigned high = space->checkpoints ? space->checkpoints->len : 0;

	while (low < high) {
		const unsigned middle = low + (high - low) / 2;
		const struct checkpoint *checkpoint =
			&g_array_index(space->checkpoints, struct checkpoint, middle);

		if (has_happened(model, checkpoint->last, moment)) {
			found = checkpoint;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return found;
}

static void forget_steps(const struct view *view)
{
	if (view->steps->len) {
		g_array_set_size(view->steps, 0);
		g_array_set_size(view->victims, 0);
	}
}

static void restart(struct model *model, struct view *view, group_id group,
		    const struct checkpoint *from)
{
	if (!view->steps) {
		view->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
		view->victims = g_array_new(FALSE, FALSE, sizeof(struct piece));
	}
	forget_steps(view);
	maptree_release(&view->tree, model->pool);
	maptree_start(&view->tree, from->snapshot);
	view->group = group;
	view->last = from->last;
}

static void step_forward(struct model *model, struct view *view, map_id id, event_id goal)
{
	const struct map *map = map_at(model, id);

	apply_change(model, &view->tree, id);
	/* No hole can take out a piece of no length. */
	if (goal - map->event > UNDO_EVENTS || map->start == map->end) {
		forget_steps(view);
	} else {
		const struct step step = { view->last, model->victims.count };

		g_array_append_val(view->steps, step);
		g_array_append_vals(view->victims, model->victims.pieces, model->victims.count);
	}
	view->last = id;
}

/* Takes a few changes towards @moment, whose waits for memory overlap. False once it is there. */
static bool advance(struct model *model, struct view *view, struct moment moment)
{
	struct probe probes[PREFETCHED_CHANGES];
	unsigned count = 0;

	for (map_id id = change_after(model, view->group, view->last);
	     id && count < PREFETCHED_CHANGES && has_happened(model, id, moment);
	     id = map_at(model, id)->next)
		probes[count++] =
			(struct probe){ snapshot_root(&view->tree.now), map_at(model, id)->start };
	if (count > 1 && view->tree.now.count >= PREFETCHED_GROUP_MAPS)
		maptree_prefetch(probes, count);
	for (unsigned i = 0; i < count; i++)
		step_forward(model, view, change_after(model, view->group, view->last),
			     moment.event);
	return count == PREFETCHED_CHANGES;
}

static void step_back(struct model *model, struct view *view)
{
	const struct step step = g_array_index(view->steps, struct step, view->steps->len - 1);
	const struct map *map = map_at(model, view->last);
	const unsigned first = view->victims->len - step.victims;

	maptree_place(&view->tree, model->pool, map->start, map->end, 0, &model->victims);
	for (unsigned i = first; i < view->victims->len; i++) {
		const struct piece *victim = &g_array_index(view->victims, struct piece, i);

		maptree_place(&view->tree, model->pool, victim->start, victim->end, victim->map,
			      &model->victims);
	}
	g_array_set_size(view->victims, first);
	g_array_set_size(view->steps, view->steps->len - 1);
	view->last = step.earlier;
}

/* The events that lie between @view and @moment; UINT32_MAX if it had better start again. */
static event_id distance(const struct model *model, const struct view *view, group_id group,
			 struct moment moment, const struct checkpoint *nearest)
{
	const event_id at = map_at(model, view->last)->event;

	if (view->group != group)
		return UINT32_MAX;
	if (has_happened(model, view->last, moment))
		return view->last >= nearest->last ? moment.event - at : UINT32_MAX;
	if (!view->steps->len)
		return UINT32_MAX;

	const map_id earliest = g_array_index(view->steps, struct step, 0).earlier;

	return has_happened(model, earliest, moment) ? at - moment.event : UINT32_MAX;
}

static struct view *view_for(struct model *model, group_id group, struct moment moment,
			     const struct checkpoint *nearest)
{
	struct pair *pair = &model->past->pairs[group % PAIRS];
	const event_id latest = distance(model, &pair->views[pair->latest], group, moment, nearest);
	const event_id other = distance(model, &pair->views[!pair->latest], group, moment, nearest);

	if (other < latest || latest == UINT32_MAX)
		pair->latest = !pair->latest;
	if (MIN(latest, other) == UINT32_MAX)
		restart(model, &pair->views[pair->latest], group, nearest);
	return &pair->views[pair->latest];
}

/* The result is good until the next look into the past. */
static struct checkpoint reach(struct model *model, group_id group, struct moment moment)
{
	const struct space *space = space_at(model, group);

	if (!space->released && has_happened(model, space->group.last_map, moment))
		return (struct checkpoint){ space->head.now, space->group.last_map };

	const struct checkpoint *nearest = checkpoint_before(model, space, moment);
	const map_id first = change_after(model, group, nearest->last);

	if (!first || !has_happened(model, first, moment))
		return *nearest;

	struct view *view = view_for(model, group, moment, nearest);

	while (!has_happened(model, view->last, moment))
		step_back(model, view);
	while (advance(model, view, moment))
		continue;
	return (struct checkpoint){ view->tree.now, view->last };
}

static struct checkpoint reach_event(struct model *model, group_id group, event_id event)
{
	return reach(model, group, (struct moment){ event, UINT32_MAX });
}

/* Only the counts of the result are good: a released group has those without a replay. */
static struct snapshot counts_at(struct model *model, group_id group, event_id event)
{
	const struct space *space = space_at(model, group);

	if (map_at(model, space->group.last_map)->event <= event)
		return space->head.now;
	return reach_event(model, group, event).snapshot;
}

map_id past_next_change(struct model *model, group_id group, event_id event)
{
	return change_after(model, group, reach_event(model, group, event).last);
}

struct piece model_lookup(struct model *model, group_id group, event_id event, uint64_t address)
{
	const struct checkpoint state = reach_event(model, group, event);

	return snapshot_find(model->pool, &state.snapshot, address);
}

void model_slice(struct model *model, group_id group, event_id event, uint32_t first, uint32_t most,
		 GArray *out)
{
	const struct checkpoint state = reach_event(model, group, event);

	snapshot_slice(model->pool, &state.snapshot, first, most, out);
}

uint32_t model_piece_count(struct model *model, group_id group, event_id event)
{
	return counts_at(model, group, event).count;
}

uint32_t model_pieces_below(struct model *model, group_id group, event_id event, uint64_t address)
{
	const struct checkpoint state = reach_event(model, group, event);

	return snapshot_count_below(model->pool, &state.snapshot, address);
}

uint64_t model_mapped_size(struct model *model, group_id group, event_id event)
{
	return counts_at(model, group, event).size;
}

void model_fixups(struct model *model, map_id id, GArray *out)
{
	const struct map *map = map_at(model, id);

	g_array_set_size(out, 0);
	if (!map->victims)
		return;

	const group_id group = model_map_group(model, id);
	const struct checkpoint before = reach(model, group, (struct moment){ map->event, id });

	snapshot_overlapping(model->pool, &before.snapshot, map->start, map->end, model->scratch);
	for (unsigned i = 0; i < model->scratch->len; i++) {
		const struct piece *victim = &g_array_index(model->scratch, struct piece, i);
		const struct fixup fixup = { id, *victim,
					     fixups_classify(model, group, map, victim) };

		g_array_append_val(out, fixup);
	}
}
