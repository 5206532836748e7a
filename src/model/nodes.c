#include "config.h"

#include "base/hash.h"
#include "base/table.h"
#include "model/slots.h"

enum {
	FIRST_SLAB = 64 << 10,
	LARGEST_SLAB = 8 << 20,
	/* A longer line of patches would save little, and be slow to read. */
	LINE_PATCHES_MAX = 32,
	RESTORED_NODES = 1024,
};

/* Its base, with the `removed` slots at `at` replaced. */
struct patch {
	void *base;         /* NULL for an empty node */
	struct node *whole; /* or NULL, once a tree has gone on from it */
	bool is_leaf : 1;
	unsigned number : 7; /* in its line; the base of the first is no patch */
	uint8_t at;
	uint8_t removed;
	uint8_t added;
	uint8_t slots[]; /* see slots.h */
};

struct restored {
	const struct patch *patch;
	struct node node;
};

struct node_pool {
	GArray *slabs;      /* of struct table, in words */
	struct node *spare; /* linked through `origin` */
	struct restored restored[RESTORED_NODES];
};

struct node_pool *node_pool_new(void)
{
	struct node_pool *pool = g_new0(struct node_pool, 1);

	pool->slabs = g_array_new(FALSE, TRUE, sizeof(struct table));
	g_array_set_clear_func(pool->slabs, (GDestroyNotify)table_clear);
	return pool;
}

void node_pool_free(struct node_pool *pool)
{
	g_array_unref(pool->slabs);
	g_free(pool);
}

static void *take_bytes(struct node_pool *pool, size_t size)
{
	const uint32_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
	GArray *slabs = pool->slabs;
	struct table *slab =
		slabs->len ? &g_array_index(slabs, struct table, slabs->len - 1) : NULL;

	/* A slab never grows, since that would move its nodes. */
	if (!slab || (slab->count + words) * sizeof(uint64_t) > slab->capacity) {
		const size_t capacity = slab ? MIN(2 * slab->capacity, LARGEST_SLAB) : FIRST_SLAB;

		g_array_set_size(slabs, slabs->len + 1);
		slab = &g_array_index(slabs, struct table, slabs->len - 1);
		table_reserve(slab, capacity);
	}
	return table_extend(slab, sizeof(uint64_t), words);
}

static struct node *take_node(struct node_pool *pool)
{
	struct node *node = pool->spare;

	if (!node)
		return take_bytes(pool, sizeof *node);
	pool->spare = node->origin;
	return node;
}

static void give_back(struct node_pool *pool, struct node *node)
{
	node->origin = pool->spare;
	pool->spare = node;
}

static struct node *make_empty(struct node *node, bool is_leaf)
{
	node->origin = NULL;
	node->is_leaf = is_leaf;
	node->count = NODE_WIDTH;
	node_cut_to(node, 0);
	return node;
}

struct node *node_new(struct node_pool *pool, bool is_leaf)
{
	return make_empty(take_node(pool), is_leaf);
}

struct node *node_copy(struct node_pool *pool, struct link frozen)
{
	const bool is_patch = frozen.kind == LINK_PATCH;
	struct patch *patch = frozen.to;
	/* The first of a line is quick to restore, so it can spare its whole node. */
	struct node *node =
		is_patch && patch->whole && patch->number == 1
			? g_steal_pointer(&patch->whole)
			: memcpy(take_node(pool), node_read(pool, frozen), sizeof *node);

	node->origin = frozen.to;
	node->origin_is_patch = is_patch;
	return node;
}

void node_release(struct node_pool *pool, struct node *node)
{
	for (unsigned i = 0; !node->is_leaf && i < node->count; i++)
		if (node->below[i].kind == LINK_OWNED)
			node_release(pool, node->child[i]);
	give_back(pool, node);
}

static struct restored *place_of(struct node_pool *pool, const struct patch *patch)
{
	return &pool->restored[hash_mix(0, (uintptr_t)patch) % RESTORED_NODES];
}

static const struct node *find_whole(struct node_pool *pool, const struct patch *patch)
{
	if (patch->whole)
		return patch->whole;

	const struct restored *restored = place_of(pool, patch);

	return restored->patch == patch ? &restored->node : NULL;
}

static void restore(struct node_pool *pool, const struct patch *patch, struct node *out)
{
	const struct node *base = patch->number == 1 ? patch->base : find_whole(pool, patch->base);

	if (base)
		memmove(out, base, sizeof *out);
	else if (patch->base)
		restore(pool, patch->base, out);
	else
		make_empty(out, patch->is_leaf);
	node_resize_gap(out, patch->at, patch->removed, patch->added);
	slots_unpack(patch->slots, out, patch->at, patch->added);
}

const struct node *node_of_patch(struct node_pool *pool, const struct patch *patch)
{
	const struct node *whole = find_whole(pool, patch);

	if (whole)
		return whole;

	struct restored *restored = place_of(pool, patch);

	restore(pool, patch, &restored->node);
	restored->patch = patch;
	return &restored->node;
}

struct node *node_at_hand(const struct patch *patch)
{
	return patch->whole;
}

static inline bool slots_equal(const struct node *a, unsigned i, const struct node *b, unsigned j)
{
	return a->start[i] == b->start[j] && a->end[i] == b->end[j] && a->map[i] == b->map[j];
}

/* The slots in which a node differs from its origin. */
struct difference {
	unsigned at;
	unsigned removed;
	unsigned added;
};

static struct difference compare_nodes(const struct node *old, const struct node *node)
{
	unsigned old_past = old->count;
	unsigned past = node->count;
	unsigned at = 0;

	while (at < MIN(past, old_past) && slots_equal(node, at, old, at))
		at++;
	for (; at < MIN(past, old_past) && slots_equal(node, past - 1, old, old_past - 1); past--)
		old_past--;
	return (struct difference){ at, old_past - at, past - at };
}

/* What a patch is made on, and in which slots. */
struct plan {
	void *base;
	unsigned number;
	struct difference kept;
};

static struct plan plan_patch(struct node_pool *pool, const struct node *node,
			      const struct patch *previous)
{
	const struct difference changed =
		compare_nodes(previous ? node_of_patch(pool, previous) : node->origin, node);
	struct plan plan = { node->origin, previous ? previous->number + 1 : 1, changed };

	/* Maps that come side by side change the same slots, and need not lengthen the line. */
	if (previous && changed.at <= previous->at &&
	    changed.at + changed.removed >= previous->at + previous->added) {
		plan.base = previous->base;
		plan.number = previous->number;
		plan.kept.removed += previous->removed - previous->added;
	}
	if (plan.number > LINE_PATCHES_MAX || changed.added > node->count / 2)
		return (struct plan){ NULL, 1, { .added = node->count } };
	return plan;
}

static struct patch *make_patch(struct node_pool *pool, struct node *node,
				const struct patch *previous)
{
	const struct plan plan = plan_patch(pool, node, previous);
	uint8_t slots[PACKED_SLOTS_MAX];
	const size_t size = slots_pack(node, plan.kept.at, plan.kept.added, slots);
	struct patch *patch = take_bytes(pool, offsetof(struct patch, slots) + size);

	patch->base = plan.base;
	patch->whole = node;
	patch->is_leaf = node->is_leaf;
	patch->number = plan.number;
	patch->at = plan.kept.at;
	patch->removed = plan.kept.removed;
	patch->added = plan.kept.added;
	memcpy(patch->slots, slots, size);
	return patch;
}

struct link node_freeze(struct node_pool *pool, struct node *node)
{
	for (unsigned i = 0; !node->is_leaf && i < node->count; i++)
		if (node->below[i].kind == LINK_OWNED)
			node_set_child(node, i, node_freeze(pool, node->child[i]));
	if (!node->origin)
		return (struct link){ node, LINK_FROZEN };

	struct patch *previous = node->origin_is_patch ? node->origin : NULL;
	struct patch *patch = make_patch(pool, node, previous);

	if (previous && previous->whole)
		give_back(pool, g_steal_pointer(&previous->whole));
	return (struct link){ patch, LINK_PATCH };
}
