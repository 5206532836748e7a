/*
 * Seeded histories, played on the model and on plain arrays of pages. What the arrays showed at
 * each event is then asked of the model out of order, while it is still taking events.
 */
#include "config.h"

#include "base/hash.h"
#include "model/history.h"
#include "model/search.h"
#include "tests/unit/builder.h"

enum {
	PAGE = 4096,
	FIRST_ID = 100,
};

struct shape {
	unsigned pages;
	unsigned ids;
	unsigned events;
	unsigned task_odds; /* one event in this many is about tasks */
	unsigned wide_odds; /* one map in this many may have any length */
};

struct page {
	event_id owner;
	unsigned empty_maps; /* of no length, at its start */
};

struct thread {
	struct ids ids;
	event_id born;
	bool alive;
	struct page *pages;
};

/* What one task had at one event. */
struct view {
	event_id event;
	struct thread thread;
	uint64_t digest;
	uint32_t count;
	uint64_t size;
	uint64_t address;
	event_id owner;
	uint64_t victims; /* digest of what the event overlapped */
};

struct world {
	struct shape shape;
	enum rules_id rules;
	GRand *random;
	struct builder *builder;
	struct thread *threads; /* by id */
	GPtrArray *spaces;
	GArray *origins; /* of uint64_t, by event: where its map started */
	GArray *views;
	uint64_t victims;
	uint32_t most_pieces;
};

static unsigned below(struct world *world, unsigned limit)
{
	return g_rand_int_range(world->random, 0, (int)limit);
}

static struct page *new_space(struct world *world, const struct page *from)
{
	const size_t size = (world->shape.pages + 1) * sizeof *from;
	struct page *pages = from ? g_memdup2(from, size) : g_malloc0(size);

	g_ptr_array_add(world->spaces, pages);
	return pages;
}

/* Digests are summed, since maps of no length at one address have no order. */
static uint64_t digest(uint64_t start, uint64_t end, event_id event, uint64_t offset)
{
	if (start == end)
		return hash_mix(1, start);
	return hash_mix(hash_mix(hash_mix(hash_mix(0, start), end), event), offset);
}

/* Adds up the pieces that end above page @low and start below page @high. */
static struct view survey(const struct world *world, const struct page *pages, int low, int high)
{
	const bool shifts = world->rules == RULES_KERNEL || world->rules == RULES_PERF;
	struct view view = { 0 };

	for (int first = 0, past = 1; first < high; first = past++) {
		const event_id owner = pages[first].owner;
		const uint64_t start = (uint64_t)first * PAGE;

		while (owner && pages[past].owner == owner && !pages[past].empty_maps)
			past++;
		if (first > low) {
			view.count += pages[first].empty_maps;
			view.digest += pages[first].empty_maps * digest(start, start, 0, 0);
		}
		if (!owner || past <= low)
			continue;

		const uint64_t shift = start - g_array_index(world->origins, uint64_t, owner);

		view.count++;
		view.size += (uint64_t)(past - first) * PAGE;
		view.digest += digest(start, (uint64_t)past * PAGE, owner, shifts ? shift : 0);
	}
	return view;
}

static void play_map(struct world *world, const struct thread *thread)
{
	const unsigned first = below(world, world->shape.pages);
	const unsigned room = world->shape.pages - first;
	const unsigned longest = below(world, world->shape.wide_odds) ? MIN(2, room) : room;
	const unsigned past = first + (below(world, 40) ? 1 + below(world, longest) : 0);
	const bool truthful = world->rules == RULES_KERNEL;
	const bool unmaps = truthful && !below(world, 6);
	const event_id event = put_map(world->builder, thread->ids, (uint64_t)first * PAGE,
				       (uint64_t)past * PAGE, RX, unmaps ? PATH_UNMAPPED : "/a", 0);

	g_array_set_size(world->origins, event + 1);
	g_array_index(world->origins, uint64_t, event) = (uint64_t)first * PAGE;
	if (first == past && truthful)
		return;
	world->victims = survey(world, thread->pages, (int)first, (int)past).digest;
	thread->pages[first].empty_maps += first == past;
	for (unsigned page = first; page < past; page++) {
		thread->pages[page].owner = unmaps ? 0 : event;
		if (page > first)
			thread->pages[page].empty_maps = 0;
	}
}

static unsigned count_alive(const struct world *world, int32_t pid)
{
	unsigned count = 0;

	for (unsigned i = 0; i < world->shape.ids; i++)
		count += world->threads[i].alive && (!pid || world->threads[i].ids.pid == pid);
	return count;
}

static struct thread *play_birth(struct world *world, struct thread *parent, int32_t id)
{
	struct thread *child = &world->threads[id - FIRST_ID];
	const unsigned how = below(world, 6);
	const bool is_thread = how < 2;
	const bool synthesized = how == 2;
	const bool flagged = below(world, 2);
	const bool clones = !synthesized || (world->rules == RULES_PERF && !flagged) ||
			    world->rules >= RULES_PERF_2015;

	child->ids = THREAD(is_thread ? parent->ids.pid : id, id);
	child->alive = true;
	child->born =
		synthesized ? put_synthesized_fork(world->builder, child->ids, parent->ids, flagged)
			    : put_fork(world->builder, child->ids, parent->ids);
	child->pages = is_thread && world->rules != RULES_PERF_2010
			       ? parent->pages
			       : new_space(world, clones ? parent->pages : NULL);
	return child;
}

static struct thread *play_task_event(struct world *world, struct thread *thread)
{
	const int32_t id = FIRST_ID + (int32_t)below(world, world->shape.ids);
	const unsigned what = below(world, 8);
	const bool is_alone = count_alive(world, thread->ids.pid) == 1;

	if (what < 4 && !world->threads[id - FIRST_ID].alive && !count_alive(world, id))
		return play_birth(world, thread, id);
	if (what < 6 && count_alive(world, 0) > 1) {
		put_exit(world->builder, thread->ids);
		thread->alive = false;
		return thread;
	}

	const bool execs = what == 6 && is_alone && thread->ids.pid == thread->ids.tid;

	(execs ? put_exec : put_comm)(world->builder, thread->ids, "name");
	if (world->rules == RULES_PERF_2010 || (execs && world->rules == RULES_KERNEL))
		thread->pages = new_space(world, NULL);
	return thread;
}

static void add_view(struct world *world, const struct thread *thread)
{
	struct view view = survey(world, thread->pages, -1, (int)world->shape.pages);

	view.event = world->builder->events;
	view.thread = *thread;
	view.address = below(world, world->shape.pages * PAGE);
	view.owner = thread->pages[view.address / PAGE].owner;
	view.victims = world->victims;
	world->most_pieces = MAX(world->most_pieces, view.count);
	g_array_append_val(world->views, view);
}

static void play(struct world *world)
{
	world->threads[0] = (struct thread){ PROCESS(FIRST_ID), 1, true, new_space(world, NULL) };
	put_comm(world->builder, PROCESS(FIRST_ID), "init");
	while (world->builder->events < world->shape.events) {
		struct thread *thread = &world->threads[below(world, world->shape.ids)];

		/* Now and then a record comes late, after its task's EXIT. */
		if (!thread->alive && (!thread->born || below(world, 50)))
			continue;
		world->victims = 0;
		if (thread->alive && !below(world, world->shape.task_odds))
			thread = play_task_event(world, thread);
		else
			play_map(world, thread);
		add_view(world, thread);
		if (!below(world, 100))
			put_round(world->builder);
	}
}

static uint64_t digest_of_piece(const struct model *model, const struct piece *piece)
{
	return digest(piece->start, piece->end, model_map(model, piece->map)->event,
		      model_piece_offset(model, piece));
}

static void check_pieces(struct model *model, group_id group, const struct view *view)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	uint64_t sum = 0;
	uint64_t last_end = 0;
	uint32_t lower = 0;
	bool in_order = true;

	model_pieces(model, group, view->event, pieces);
	for (unsigned i = 0; i < pieces->len; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);

		in_order &= piece->start >= last_end;
		last_end = piece->end;
		lower += piece->end <= view->address;
		sum += digest_of_piece(model, piece);
	}
	assert_true(in_order);
	assert_int_equal(pieces->len, view->count);
	assert_int_equal(sum, view->digest);
	assert_int_equal(model_pieces_below(model, group, view->event, view->address), lower);
}

static void check_fixups(struct model *model, const struct view *view)
{
	g_autoptr(GArray) fixups = g_array_new(FALSE, FALSE, sizeof(struct fixup));
	const map_id map = model_event_map(model, view->event);
	uint64_t sum = 0;

	model_fixups(model, map, fixups);
	for (unsigned i = 0; i < fixups->len; i++)
		sum += digest_of_piece(model, &g_array_index(fixups, struct fixup, i).victim);
	assert_int_equal(fixups->len, model_map(model, map)->victims);
	assert_int_equal(sum, view->victims);
}

static void check_view(struct model *model, const struct view *view)
{
	const task_id task = model_find_task_at(model, view->thread.ids.tid, view->event);

	assert_int_equal(model_task(model, task)->born, view->thread.born);
	assert_int_equal(task_is_alive(model_task(model, task), view->event), view->thread.alive);
	assert_int_equal(model_event_phase(model, view->event)->task, task);

	const group_id group = model_task_phase(model, task, view->event)->group;
	const map_id owner = model_lookup(model, group, view->event, view->address).map;

	assert_int_equal(model_map(model, owner)->event, view->owner);
	assert_int_equal(model_piece_count(model, group, view->event), view->count);
	assert_int_equal(model_mapped_size(model, group, view->event), view->size);
	check_pieces(model, group, view);
	check_fixups(model, view);
}

static void check_holders(const struct model *model, uint64_t address, const GArray *holders)
{
	g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(map_id));

	for (map_id id = model_totals(model)->maps; id; id--)
		if (model_map(model, id)->start <= address && address < model_map(model, id)->end)
			g_array_append_val(expected, id);
	assert_int_equal(holders->len, expected->len);
	assert_memory_equal(holders->data, expected->data, expected->len * sizeof(map_id));
}

static void check_history(struct model *model, const struct view *view)
{
	const task_id task = model_find_task_at(model, view->thread.ids.tid, view->event);
	g_autoptr(GArray) holders = holders_find(model, view->address, NULL, NULL);
	g_autoptr(GArray) tenures = g_array_new(FALSE, FALSE, sizeof(struct tenure));
	event_id owner = 0;

	check_holders(model, view->address, holders);
	history_of_address(model, model_task_phase(model, task, view->event)->group, holders,
			   tenures);
	for (unsigned i = 0; i < tenures->len; i++) {
		const struct tenure *tenure = &g_array_index(tenures, struct tenure, i);
		const event_id from = model_map(model, tenure->map)->event;

		if (from <= view->event && (!tenure->until || view->event < tenure->until))
			owner = from;
	}
	assert_int_equal(owner, view->owner);
}

static bool is_sought(const struct model *model, const struct event_search *search, event_id event)
{
	const group_id group = model_event_phase(model, event)->group;

	return model_event_fixup(model, event) >= search->least_fixup &&
	       (search->kind == EVENT_KINDS || model_event_kind(model, event) == search->kind) &&
	       (!search->first_group ||
		(search->first_group <= group && group <= search->last_group));
}

static void check_search(struct world *world, const struct model *model)
{
	const event_id count = model_totals(model)->events;
	const group_id group = below(world, 2) * below(world, model_totals(model)->groups + 1);
	event_id event = 1 + below(world, count);
	struct event_search search = {
		.direction = below(world, 2) ? 1 : -1,
		.kind = below(world, 2) ? below(world, EVENT_KINDS) : EVENT_KINDS,
		.least_fixup = below(world, 2) ? below(world, FIXUP_KINDS) : FIXUP_NONE,
		.first_group = group,
		.last_group = group ? group + below(world, 3) : 0,
	};
	const event_id found = search_events(model, event, &search);
	unsigned passed = 0;

	while ((event += search.direction) && event <= count && !is_sought(model, &search, event))
		passed += model_event_fixup(model, event) != FIXUP_NONE;
	assert_int_equal(found, event <= count ? event : 0);
	assert_int_equal(search.passed_fixups, passed);
}

/* Jumps somewhere among the events replayed so far, and walks on from there in either direction. */
static void wander(struct world *world, struct model *model)
{
	const unsigned known = model_totals(model)->events - 1;
	const int stride = (1 + (int)below(world, 3)) * (below(world, 2) ? 1 : -1);
	unsigned at = below(world, 4) ? below(world, known) : known - 1;

	check_search(world, model);
	check_history(model, &g_array_index(world->views, struct view, at));
	for (unsigned left = below(world, 30); left && at < known; left--, at += stride)
		check_view(model, &g_array_index(world->views, struct view, at));
}

/* Gives the most pieces that any group had. */
static uint32_t try_seed(struct shape shape, enum rules_id rules, uint32_t seed)
{
	struct world world = {
		.shape = shape,
		.rules = rules,
		.random = g_rand_new_with_seed(seed),
		.builder = builder_new(true),
		.threads = g_new0(struct thread, shape.ids),
		.spaces = g_ptr_array_new_with_free_func(g_free),
		.origins = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
		.views = g_array_new(FALSE, FALSE, sizeof(struct view)),
	};

	play(&world);

	struct model *model = model_new(built_recording(world.builder), rules);

	while (model_advance(model, 2 + below(&world, shape.events / 20)))
		for (int i = 0; i < 3; i++)
			wander(&world, model);
	for (unsigned i = world.views->len; i--;)
		if (i % 2048 < 512)
			check_view(model, &g_array_index(world.views, struct view, i));

	model_free(model);
	g_array_unref(world.views);
	g_array_unref(world.origins);
	g_ptr_array_unref(world.spaces);
	g_free(world.threads);
	builder_free(world.builder);
	g_rand_free(world.random);
	return world.most_pieces;
}

/* SEED in the environment tries other histories. */
static uint32_t try_seeds(struct shape shape, unsigned count)
{
	const uint32_t first = g_getenv("SEED") ? strtoul(g_getenv("SEED"), NULL, 10) * count : 0;
	uint32_t most_pieces = 0;

	for (uint32_t seed = first; seed < first + count; seed++) {
		for (enum rules_id rules = 0; rules < RULES_COUNT; rules++) {
			const uint32_t pieces = try_seed(shape, rules, seed);

			most_pieces = MAX(most_pieces, pieces);
		}
	}
	return most_pieces;
}

static void many_tasks_reuse_few_ids(void **state G_GNUC_UNUSED)
{
	try_seeds((struct shape){ 24, 10, 600, 3, 4 }, 25);
}

static void groups_outnumber_the_remembered_views(void **state G_GNUC_UNUSED)
{
	try_seeds((struct shape){ 24, 40, 20000, 2, 4 }, 1);
}

static void wide_maps_cross_leaves(void **state G_GNUC_UNUSED)
{
	assert_true(try_seeds((struct shape){ 400, 4, 4000, 200, 60 }, 3) > 64);
}

static void trees_grow_three_levels_deep(void **state G_GNUC_UNUSED)
{
	assert_true(try_seeds((struct shape){ 3000, 2, 12000, 3000, 1500 }, 1) > 32 * 32);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(many_tasks_reuse_few_ids),
		cmocka_unit_test(groups_outnumber_the_remembered_views),
		cmocka_unit_test(wide_maps_cross_leaves),
		cmocka_unit_test(trees_grow_three_levels_deep),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
