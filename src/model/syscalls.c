/*
 * A call takes effect somewhere between its entry and its exit, and is applied at the exit, when
 * its result is known. Meanwhile another thread may have been given the very range that it freed:
 *
 *	A: munmap(X) enters . . . frees X . . . . . . . . . . . . exits
 *	B:                                mmap enters, gets X, exits
 *
 * So freeing spares what other calls have returned since it was entered, and an mmap that returns
 * puts back what such a call took from it.
 */
#include "config.h"

#include <errno.h>
#include <event-parse.h>

#include "base/order.h"
#include "model/files.h"
#include "model/groups.h"
#include "model/syscalls.h"
#include "model/tasks.h"
#include "model/tracepoints.h"

/* As the recorded kernel has them, whatever ours has. */
enum {
	RECORDED_MADV_DONTFORK = 10,
	RECORDED_MADV_DOFORK = 11,
	RECORDED_MREMAP_DONTUNMAP = 4,
	RECORDED_CLONE_VM = 0x100,
	ERRNO_MAX = 4095,
	SMALLEST_PAGE = 4096,
	/* No call is preempted for this many others; one whose exit was lost seems to be. */
	RETURNED_MAX = 1 << 16,
};

struct range {
	uint64_t start;
	uint64_t end;
};

struct returned {
	struct range range;
	event_id event;
};

/* A call that a task has entered. */
struct pending {
	enum call call;
	event_id entered;
	group_id group;
	uint64_t arguments[CALL_FIELDS_MAX];
	GArray *source; /* of an mremap: the pieces that it is to move */
};

/* What only tracepoints tell of a group. */
struct hidden {
	uint64_t brk;            /* 0 if unknown */
	struct maptree unforked; /* marked MADV_DONTFORK */
	unsigned calls_pending;
	GArray *returned; /* since the oldest of those was entered */
};

struct syscalls {
	GArray *tracepoints; /* by attr */
	GHashTable *pending; /* by task */
	GHashTable *hidden;  /* by group */
	GArray *marks;       /* scratch, of struct piece */
	uint64_t page_size;
	bool sees_new_tasks;
};

static void free_pending(void *data)
{
	struct pending *pending = data;

	g_clear_pointer(&pending->source, g_array_unref);
	g_free(pending);
}

static void free_hidden(void *data)
{
	struct hidden *hidden = data;

	g_clear_pointer(&hidden->returned, g_array_unref);
	g_free(hidden);
}

struct syscalls *syscalls_new(void)
{
	struct syscalls *syscalls = g_new0(struct syscalls, 1);

	syscalls->tracepoints = g_array_new(FALSE, TRUE, sizeof(struct tracepoint));
	syscalls->pending = g_hash_table_new_full(NULL, NULL, NULL, free_pending);
	syscalls->hidden = g_hash_table_new_full(NULL, NULL, NULL, free_hidden);
	syscalls->marks = g_array_new(FALSE, FALSE, sizeof(struct piece));
	syscalls->page_size = SMALLEST_PAGE;
	return syscalls;
}

void syscalls_free(struct syscalls *syscalls)
{
	g_array_unref(syscalls->tracepoints);
	g_hash_table_unref(syscalls->pending);
	g_hash_table_unref(syscalls->hidden);
	g_array_unref(syscalls->marks);
	g_free(syscalls);
}

void syscalls_learn_attrs(struct model *model)
{
	struct syscalls *syscalls = model->syscalls;
	struct tep_handle *formats = recording_info(model->recording)->tracepoints;
	const unsigned page_size = formats ? tep_get_page_size(formats) : 0;

	if (page_size > SMALLEST_PAGE && !(page_size & (page_size - 1)))
		syscalls->page_size = page_size;
	tracepoints_find(model->recording, syscalls->tracepoints);
	for (unsigned i = 0; model->rules.follow_kernel && i < syscalls->tracepoints->len; i++) {
		const struct tracepoint *found =
			&g_array_index(syscalls->tracepoints, struct tracepoint, i);

		model->totals.sees_unmaps |= found->is_complete && found->call == CALL_MUNMAP;
		model->totals.skips_calls |= !found->is_complete && found->call != CALL_NONE;
		model->totals.sees_remaps |= found->is_complete && found->call == CALL_MREMAP;
		syscalls->sees_new_tasks |= found->is_complete && found->call == CALL_NEWTASK;
	}
}

bool syscalls_uses_attr(const struct syscalls *syscalls, unsigned attr)
{
	return attr < syscalls->tracepoints->len &&
	       g_array_index(syscalls->tracepoints, struct tracepoint, attr).call != CALL_NONE;
}

static struct hidden *find_hidden(const struct model *model, group_id group)
{
	return g_hash_table_lookup(model->syscalls->hidden, GUINT_TO_POINTER(group));
}

static struct hidden *hidden_of(const struct model *model, group_id group)
{
	struct hidden *hidden = find_hidden(model, group);

	if (!hidden) {
		hidden = g_new0(struct hidden, 1);
		maptree_start(&hidden->unforked, (struct snapshot){ 0 });
		g_hash_table_insert(model->syscalls->hidden, GUINT_TO_POINTER(group), hidden);
	}
	return hidden;
}

static uint64_t round_to_pages(const struct model *model, uint64_t size)
{
	const uint64_t mask = model->syscalls->page_size - 1;

	return (MIN(size, UINT64_MAX - mask) + mask) & ~mask;
}

static struct range range_of(const struct model *model, uint64_t start, uint64_t size)
{
	return (struct range){ start,
			       start + MIN(round_to_pages(model, size), UINT64_MAX - start) };
}

static void mark_unforked(struct model *model, struct hidden *hidden, struct range range,
			  bool marked)
{
	if (range.start < range.end && (marked || hidden->unforked.now.count))
		maptree_place(&hidden->unforked, model->pool, range.start, range.end, marked,
			      &model->victims);
}

static void note_returned(const struct model *model, struct hidden *hidden, struct range range)
{
	const struct returned returned = { range, model->totals.events };

	if (hidden->calls_pending == 1) /* the one that returns it */
		return;
	if (!hidden->returned)
		hidden->returned = g_array_new(FALSE, FALSE, sizeof returned);
	if (hidden->returned->len == RETURNED_MAX)
		g_array_remove_range(hidden->returned, 0, RETURNED_MAX / 2);
	g_array_append_val(hidden->returned, returned);
}

static int compare_starts(const void *a, const void *b)
{
	const uint64_t first = ((const struct range *)a)->start;
	const uint64_t second = ((const struct range *)b)->start;

	return ORDER(first, second);
}

static void clear(struct model *model, group_id group, struct range range)
{
	groups_punch(model, group, range.start, range.end, MAP_UNMAPPED);
	mark_unforked(model, hidden_of(model, group), range, false);
}

static void unmap(struct model *model, const struct pending *call, struct range range)
{
	const GArray *returned = hidden_of(model, call->group)->returned;
	g_autoptr(GArray) spared = NULL;

	for (unsigned i = returned ? returned->len : 0; i--;) {
		const struct returned *other = &g_array_index(returned, struct returned, i);

		if (other->event < call->entered)
			break;
		if (other->range.start >= range.end || other->range.end <= range.start)
			continue;
		if (!spared)
			spared = g_array_new(FALSE, FALSE, sizeof(struct range));
		g_array_append_val(spared, other->range);
	}
	if (spared)
		g_array_sort(spared, compare_starts);
	for (unsigned i = 0; spared && i < spared->len; i++) {
		const struct range keep = g_array_index(spared, struct range, i);

		clear(model, call->group, (struct range){ range.start, keep.start });
		range.start = MAX(range.start, keep.end);
	}
	clear(model, call->group, range);
}

static void finish_mmap(struct model *model, task_id task, const struct pending *call,
			uint64_t address)
{
	const struct range range = range_of(model, address, call->arguments[1]);
	const map_id announced = life_at(model, task)->last_map;
	struct hidden *hidden = hidden_of(model, call->group);
	struct map map = *map_at(model, announced);

	mark_unforked(model, hidden, range, false);
	note_returned(model, hidden, range);
	if (map.event < call->entered) {
		/* Without -d data goes unannounced, but what lay there is gone. */
		if (!model->totals.sees_data_maps)
			clear(model, call->group, range);
	} else if (map.start <= range.start && range.end <= map.end) {
		map.offset += range.start - map.start;
		map.start = range.start;
		map.end = range.end;
		map.cause = MAP_MOVED;
		groups_fill_gaps(model, call->group, &map, announced);
	}
}

/* Places what @piece held at @to, which may be longer. */
static void place_moved(struct model *model, group_id group, const struct piece *piece,
			struct range to)
{
	struct map map = *map_at(model, piece->map);

	map.offset += piece->start - map.start;
	map.start = to.start;
	map.end = to.end;
	map.cause = MAP_MOVED;
	if (to.start < to.end)
		set_source(model, groups_place(model, group, &map), piece->map);
}

static void move_pieces(struct model *model, const struct pending *call, struct range from,
			struct range to)
{
	const GArray *source = call->source;
	const uint64_t shift = to.start - from.start;

	if (!source->len && model->totals.sees_data_maps)
		groups_place(model, call->group,
			     &(const struct map){ .start = to.start,
						  .end = to.end,
						  .file = files_unknown(model),
						  .cause = MAP_MOVED });
	else if (!source->len)
		clear(model, call->group, to);

	/* Only one VMA can grow, so all from its last piece on continues that piece. */
	const bool grows = to.end - to.start > from.end - from.start;

	for (unsigned i = 0; i < source->len; i++) {
		const struct piece *piece = &g_array_index(source, struct piece, i);
		const bool extends = grows && i == source->len - 1;

		place_moved(model, call->group, piece,
			    (struct range){ piece->start + shift,
					    extends ? to.end : piece->end + shift });
	}
}

static void finish_mremap(struct model *model, const struct pending *call, uint64_t address)
{
	const struct range from = range_of(model, call->arguments[0], call->arguments[1]);
	const struct range to = range_of(model, address, call->arguments[2]);
	struct hidden *hidden = hidden_of(model, call->group);
	const bool unforked = snapshot_find(model->pool, &hidden->unforked.now, from.start).map;

	if (to.start == from.start && to.end <= from.end) {
		unmap(model, call, (struct range){ to.end, from.end });
		return;
	}
	if (to.start != from.start && !(call->arguments[3] & RECORDED_MREMAP_DONTUNMAP))
		unmap(model, call, from);
	if (to.start < to.end)
		move_pieces(model, call, from, to);
	mark_unforked(model, hidden, to, unforked);
	note_returned(model, hidden, to);
}

static void finish_madvise(struct model *model, const struct pending *call)
{
	const struct range range = range_of(model, call->arguments[0], call->arguments[1]);
	const int advice = (int)call->arguments[2];
	GArray *pieces = model->syscalls->marks;

	if (advice != RECORDED_MADV_DONTFORK && advice != RECORDED_MADV_DOFORK)
		return;
	snapshot_range(model->pool, groups_now(model, call->group), range.start, range.end, pieces);
	for (unsigned i = 0; i < pieces->len; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);

		mark_unforked(model, hidden_of(model, call->group),
			      (struct range){ piece->start, piece->end },
			      advice == RECORDED_MADV_DONTFORK);
	}
}

static const char *path_at(struct model *model, group_id group, uint64_t address,
			   struct piece *piece)
{
	*piece = snapshot_find(model->pool, groups_now(model, group), address);
	return file_at(model, map_at(model, piece->map)->file)->path;
}

static void finish_brk(struct model *model, const struct pending *call, uint64_t address)
{
	struct hidden *hidden = hidden_of(model, call->group);
	struct range freed = { round_to_pages(model, address), round_to_pages(model, hidden->brk) };
	struct piece heap;

	/* The process is older than the recording, whose snapshot shows where its heap ended. */
	if (!hidden->brk && !strcmp(path_at(model, call->group, freed.start, &heap), "[heap]"))
		freed.end = heap.end;
	hidden->brk = address;
	unmap(model, call, freed);
}

static void finish_shmdt(struct model *model, const struct pending *call)
{
	struct range segment = { call->arguments[0], call->arguments[0] };
	struct piece piece;
	const char *path = path_at(model, call->group, segment.start, &piece);
	const uint64_t inode = file_at(model, map_at(model, piece.map)->file)->identity.inode;

	/*
	 * mprotect may have cut it up; the same segment attached once more starts at offset 0
	 * again.
	 */
	while (piece.map &&
	       file_at(model, map_at(model, piece.map)->file)->identity.inode == inode &&
	       (segment.end == segment.start || model_piece_offset(model, &piece))) {
		segment.end = piece.end;
		if (path_at(model, call->group, segment.end, &piece) != path)
			break;
	}
	if (g_str_has_prefix(path, "/SYSV"))
		unmap(model, call, segment);
}

static void finish_call(struct model *model, task_id task, const struct pending *call,
			uint64_t result)
{
	/* madvise marks what is mapped before it complains of what is not. */
	if (result >= (uint64_t)-ERRNO_MAX &&
	    !(call->call == CALL_MADVISE && result == (uint64_t)-ENOMEM))
		return;

	switch (call->call) {
	case CALL_MMAP:
		finish_mmap(model, task, call, result);
		break;
	case CALL_MUNMAP:
		unmap(model, call, range_of(model, call->arguments[0], call->arguments[1]));
		break;
	case CALL_MREMAP:
		finish_mremap(model, call, result);
		break;
	case CALL_MADVISE:
		finish_madvise(model, call);
		break;
	case CALL_BRK:
		finish_brk(model, call, result);
		break;
	case CALL_SHMDT:
		finish_shmdt(model, call);
		break;
	default:
		break;
	}
}

static void forget_call(const struct model *model, struct pending *call)
{
	if (!call->call)
		return;

	struct hidden *hidden = hidden_of(model, call->group);

	call->call = CALL_NONE;
	if (!--hidden->calls_pending)
		g_clear_pointer(&hidden->returned, g_array_unref);
}

static void enter_call(struct model *model, task_id task, struct pending *call, enum call which,
		       const uint64_t *arguments)
{
	call->call = which;
	call->entered = model->totals.events;
	call->group = life_at(model, task)->group;
	memcpy(call->arguments, arguments, sizeof call->arguments);
	hidden_of(model, call->group)->calls_pending++;
	if (which != CALL_MREMAP)
		return;

	/* An old length of 0 asks for a second view of a shared map. */
	const struct range moved =
		range_of(model, arguments[0], MAX(1, MIN(arguments[1], arguments[2])));

	if (!call->source)
		call->source = g_array_new(FALSE, FALSE, sizeof(struct piece));
	snapshot_range(model->pool, groups_now(model, call->group), moved.start, moved.end,
		       call->source);
}

static void inherit_hidden(struct model *model, task_id child)
{
	const group_id group = life_at(model, child)->group;
	const struct group *clone = model_group(model, group);
	const struct hidden *parent = find_hidden(model, clone->source);
	GArray *marks = model->syscalls->marks;

	if (!parent || clone->origin != GROUP_CLONED || clone->task != child)
		return;
	hidden_of(model, group)->brk = parent->brk;
	snapshot_slice(model->pool, &parent->unforked.now, 0, UINT32_MAX, marks);
	for (unsigned i = 0; i < marks->len; i++) {
		const struct piece *mark = &g_array_index(marks, struct piece, i);

		groups_punch(model, group, mark->start, mark->end, MAP_NOT_FORKED);
	}
}

void syscalls_note_fork(struct model *model, task_id child)
{
	/*
	 * Otherwise the tracepoint that follows tells first whether the child has maps of its own.
	 */
	if (!model->syscalls->sees_new_tasks)
		inherit_hidden(model, child);
}

/* Its own pid field is from the root pid namespace, so it is paired with its FORK by adjacency. */
static void replay_new_task(struct model *model, task_id parent, uint64_t flags)
{
	const task_id child = life_at(model, parent)->last_child;

	life_at(model, parent)->last_child = 0;
	if (!child)
		return;
	set_subject(model, child);
	if (flags & RECORDED_CLONE_VM)
		tasks_share_group(model, child);
	else
		inherit_hidden(model, child);
}

static struct pending *pending_of(const struct model *model, task_id task)
{
	struct pending *call =
		g_hash_table_lookup(model->syscalls->pending, GUINT_TO_POINTER(task));

	if (!call) {
		call = g_new0(struct pending, 1);
		g_hash_table_insert(model->syscalls->pending, GUINT_TO_POINTER(task), call);
	}
	return call;
}

/*
 * perf record -F makes the kernel leave calls out. An exit that stands for itself alone still
 * belongs to the entry before it; but a mark of madvise may be taken back by a call that was left
 * out.
 */
static bool can_be_trusted(const struct tracepoint *exit, const struct record *sample)
{
	return exit->is_complete ||
	       (exit->call != CALL_MADVISE && attr_samples(sample->attr, PERF_SAMPLE_PERIOD) &&
		sample->sample.period == 1);
}

enum event_kind syscalls_replay(struct model *model, task_id task, const struct record *sample)
{
	const struct tracepoint *tracepoint = &g_array_index(
		model->syscalls->tracepoints, struct tracepoint, sample->attr->index);
	uint64_t values[CALL_FIELDS_MAX];

	/* Task 0 is every process outside the recorder's pid namespace. */
	if (!task || !sample->pid || tracepoint->call == CALL_EXEC ||
	    !tracepoint_read(tracepoint, sample, values))
		return EVENT_CALL;

	if (tracepoint->call == CALL_NEWTASK) {
		replay_new_task(model, task, values[0]);
	} else {
		struct pending *call = pending_of(model, task);

		if (tracepoint->is_exit && call->call == tracepoint->call &&
		    call->group == life_at(model, task)->group &&
		    can_be_trusted(tracepoint, sample))
			finish_call(model, task, call, values[0]);
		forget_call(model, call);
		if (!tracepoint->is_exit)
			enter_call(model, task, call, tracepoint->call, values);
	}
	if (!facts_at(model, model->totals.events)->map)
		return EVENT_CALL;
	return map_is_hole(map_at(model, model->totals.maps)) ? EVENT_UNMAP : EVENT_REMAP;
}
