#include "config.h"

#include "base/table.h"
#include "model/maptree.h"

enum {
	WIDTH = 32,
	/* A level is added only when a full root splits, so this is out of reach. */
	DEPTH_MAX = 24,
	FIRST_SLAB = 64 << 10,
	LARGEST_SLAB = 8 << 20,
};

/*
 * `end` is the key: a piece's end, or the last end below a child. Unused slots have the highest
 * key, so that a search need not heed the count. Nodes are never empty.
 */
struct node {
	uint64_t stamp;
	uint32_t count;
	bool is_leaf;
	uint64_t end[WIDTH];
	union {
		struct node *child[WIDTH];
		struct {
			uint64_t start[WIDTH];
			map_id map[WIDTH];
		};
	};
};

struct node_pool {
	GArray *slabs;      /* of struct table */
	struct node *spare; /* linked through child[0] */
	uint64_t last_stamp;
};

/* From the root to a leaf, all changeable: each node, and the slot taken in it. */
struct path {
	struct node *nodes[DEPTH_MAX];
	unsigned slots[DEPTH_MAX];
	int leaf;
	bool is_rightmost;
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

static struct node *take_node(struct node_pool *pool)
{
	struct node *node = pool->spare;
	GArray *slabs = pool->slabs;

	if (node) {
		pool->spare = node->child[0];
		return node;
	}

	struct table *slab =
		slabs->len ? &g_array_index(slabs, struct table, slabs->len - 1) : NULL;

	/* A slab never grows, since that would move its nodes. */
	if (!slab || (slab->count + 1) * sizeof *node > slab->capacity) {
		const size_t size = slab ? MIN(2 * slab->capacity, LARGEST_SLAB) : FIRST_SLAB;

		g_array_set_size(slabs, slabs->len + 1);
		slab = &g_array_index(slabs, struct table, slabs->len - 1);
		table_reserve(slab, size);
	}
	return table_add(slab, struct node);
}

static void give_back(struct node_pool *pool, struct node *node)
{
	node->child[0] = pool->spare;
	pool->spare = node;
}

static inline void cut_to(struct node *node, unsigned count)
{
	while (node->count > count)
		node->end[--node->count] = UINT64_MAX;
}

static struct node *new_node(const struct maptree *tree, struct node_pool *pool, bool is_leaf)
{
	struct node *node = take_node(pool);

	node->stamp = tree->stamp;
	node->is_leaf = is_leaf;
	node->count = WIDTH;
	cut_to(node, 0);
	return node;
}

void maptree_start(struct maptree *tree, struct node_pool *pool, struct snapshot from)
{
	*tree = (struct maptree){ .now = from, .stamp = ++pool->last_stamp };
}

struct snapshot maptree_freeze(struct maptree *tree, struct node_pool *pool)
{
	maptree_start(tree, pool, tree->now);
	return tree->now;
}

static void release_node(struct node *node, uint64_t stamp, struct node_pool *pool)
{
	if (!node || node->stamp != stamp)
		return;
	for (unsigned i = 0; !node->is_leaf && i < node->count; i++)
		release_node(node->child[i], stamp, pool);
	give_back(pool, node);
}

void maptree_release(struct maptree *tree, struct node_pool *pool)
{
	release_node(tree->now.root, tree->stamp, pool);
	tree->now.root = NULL;
}

/*
 * The first slot that ends above @address, or the count. It counts blocks and then slots: a binary
 * search would wait for each of its loads in turn, or miss its branches.
 */
static inline unsigned first_above(const struct node *node, uint64_t address)
{
	enum {
		BLOCK = 4
	};
	unsigned first = 0;

#pragma GCC unroll 8
	for (unsigned slot = BLOCK - 1; slot < WIDTH - 1; slot += BLOCK)
		first += BLOCK * (node->end[slot] <= address);

	unsigned found = first;

#pragma GCC unroll 4
	for (unsigned slot = 0; slot < BLOCK; slot++)
		found += node->end[first + slot] <= address;
	return MIN(found, node->count);
}

static inline struct piece piece_at(const struct node *leaf, unsigned slot)
{
	return (struct piece){ leaf->start[slot], leaf->end[slot], leaf->map[slot] };
}

static void descend(struct maptree *tree, struct node_pool *pool, uint64_t address,
		    struct path *path)
{
	struct node **link = &tree->now.root;

	if (!*link)
		*link = new_node(tree, pool, true);
	path->is_rightmost = true;
	for (int level = 0;; level++) {
		if (G_UNLIKELY((*link)->stamp != tree->stamp)) {
			*link = memcpy(take_node(pool), *link, sizeof(struct node));
			(*link)->stamp = tree->stamp;
			tree->copied += sizeof(struct node);
		}

		struct node *node = *link;
		const unsigned slot = first_above(node, address);

		path->nodes[level] = node;
		if (node->is_leaf) {
			path->slots[level] = slot;
			path->leaf = level;
			return;
		}
		path->slots[level] = MIN(slot, node->count - 1);
		path->is_rightmost &= slot >= node->count - 1;
		link = &node->child[path->slots[level]];
	}
}

static inline void move_slots(struct node *to, unsigned at, const struct node *from, unsigned first,
			      unsigned count)
{
	memmove(to->end + at, from->end + first, count * sizeof *to->end);
	if (from->is_leaf) {
		memmove(to->start + at, from->start + first, count * sizeof *to->start);
		memmove(to->map + at, from->map + first, count * sizeof *to->map);
	} else {
		memmove(to->child + at, from->child + first, count * sizeof(struct node *));
	}
}

/* Turns the @removed slots at @at into @added ones, for the caller to fill. */
static inline void resize_gap(struct node *node, unsigned at, unsigned removed, unsigned added)
{
	if (removed != added && at + removed < node->count)
		move_slots(node, at + added, node, at + removed, node->count - at - removed);
	if (added < removed)
		cut_to(node, node->count - (removed - added));
	else
		node->count += added - removed;
}

static inline uint64_t last_end(const struct node *node)
{
	return node->end[node->count - 1];
}

/* After the path's leaf has changed: corrects the keys above it, and drops what became empty. */
static void repair(struct maptree *tree, struct node_pool *pool, const struct path *path)
{
	for (int level = path->leaf; level > 0; level--) {
		struct node *node = path->nodes[level];
		struct node *parent = path->nodes[level - 1];
		const unsigned slot = path->slots[level - 1];

		if (!node->count) {
			resize_gap(parent, slot, 1, 0);
			give_back(pool, node);
		} else if (parent->end[slot] != last_end(node)) {
			parent->end[slot] = last_end(node);
		} else {
			return;
		}
	}
	if (!tree->now.root->count) {
		give_back(pool, tree->now.root);
		tree->now.root = NULL;
	}
}

/* Maps come in runs of rising or falling addresses, which would leave even halves half empty. */
static unsigned split_point(const struct node *node, unsigned slot)
{
	if (!node->is_leaf)
		return node->count / 2;
	return slot + 1 >= node->count ? node->count - 2 : slot <= 1 ? 3 : node->count / 2;
}

/*
 * Splits the path's leaf or, if that has no room above it, the highest full node that is in the
 * way.
 */
static void split(struct maptree *tree, struct node_pool *pool, const struct path *path)
{
	int level = path->leaf;

	while (level > 0 && path->nodes[level - 1]->count == WIDTH)
		level--;

	struct node *node = path->nodes[level];
	struct node *right = new_node(tree, pool, node->is_leaf);
	struct node *parent = level ? path->nodes[level - 1] : new_node(tree, pool, false);
	const unsigned slot = level ? path->slots[level - 1] : 0;
	const unsigned kept = split_point(node, path->slots[level]);

	right->count = node->count - kept;
	move_slots(right, 0, node, kept, right->count);
	cut_to(node, kept);

	resize_gap(parent, slot, level ? 1 : 0, 2);
	parent->child[slot] = node;
	parent->end[slot] = last_end(node);
	parent->child[slot + 1] = right;
	parent->end[slot + 1] = last_end(right);
	if (!level)
		tree->now.root = parent;
}

static inline void add_victim(struct piece_list *victims, struct piece piece)
{
	if (G_UNLIKELY(victims->count == victims->capacity)) {
		victims->capacity = MAX(WIDTH, 2 * victims->capacity);
		victims->pieces = g_renew(struct piece, victims->pieces, victims->capacity);
	}
	victims->pieces[victims->count++] = piece;
}

/*
 * Collects the victims, and takes out all that lie before the last leaf with any. Leaves @path at
 * that leaf, with room for the piece before, the new one and the piece after; gives its victims.
 */
static unsigned clear_range(struct maptree *tree, struct node_pool *pool, uint64_t start,
			    uint64_t end, struct path *path, struct piece_list *victims)
{
	for (;;) {
		descend(tree, pool, start, path);

		struct node *leaf = path->nodes[path->leaf];
		const unsigned first = path->slots[path->leaf];
		const uint32_t earlier = victims->count;
		unsigned past = first;

		while (past < leaf->count && leaf->start[past] < end)
			add_victim(victims, piece_at(leaf, past++));

		if (past == leaf->count && !path->is_rightmost && last_end(leaf) < end) {
			cut_to(leaf, first);
			repair(tree, pool, path);
		} else if (leaf->count - (past - first) + 3 > WIDTH) {
			victims->count = earlier;
			split(tree, pool, path);
		} else {
			return past - first;
		}
	}
}

__attribute__((flatten)) void maptree_place(struct maptree *tree, struct node_pool *pool,
					    uint64_t start, uint64_t end, map_id map,
					    struct piece_list *victims)
{
	struct piece added[3];
	unsigned count = 0;
	struct path path;

	victims->count = 0;

	const unsigned removed = clear_range(tree, pool, start, end, &path, victims);
	const struct piece *first = victims->pieces;
	const struct piece *last = victims->count ? &first[victims->count - 1] : NULL;

	if (last && first->start < start)
		added[count++] = (struct piece){ first->start, start, first->map };
	if (map)
		added[count++] = (struct piece){ start, end, map };
	if (last && last->end > end)
		added[count++] = (struct piece){ end, last->end, last->map };

	struct node *leaf = path.nodes[path.leaf];
	const unsigned slot = path.slots[path.leaf];

	resize_gap(leaf, slot, removed, count);
	for (unsigned i = 0; i < count; i++) {
		leaf->start[slot + i] = added[i].start;
		leaf->end[slot + i] = added[i].end;
		leaf->map[slot + i] = added[i].map;
		tree->now.size += added[i].end - added[i].start;
	}
	for (unsigned i = 0; i < victims->count; i++)
		tree->now.size -= victims->pieces[i].end - victims->pieces[i].start;
	tree->now.count += count - victims->count;
	repair(tree, pool, &path);
}

struct piece snapshot_find(const struct snapshot *snapshot, uint64_t address)
{
	for (const struct node *node = snapshot->root; node;) {
		const unsigned slot = first_above(node, address);

		if (slot == node->count)
			break;
		if (node->is_leaf)
			return node->start[slot] <= address ? piece_at(node, slot)
							    : (struct piece){ 0 };
		node = node->child[slot];
	}
	return (struct piece){ 0 };
}

/* False once a piece starts at or past @end. */
static bool collect_range(const struct node *node, uint64_t start, uint64_t end, GArray *out)
{
	for (unsigned slot = first_above(node, start); slot < node->count; slot++) {
		if (!node->is_leaf) {
			if (!collect_range(node->child[slot], start, end, out))
				return false;
			continue;
		}
		if (node->start[slot] >= end)
			return false;

		const struct piece piece = piece_at(node, slot);

		g_array_append_val(out, piece);
	}
	return true;
}

void snapshot_overlapping(const struct snapshot *snapshot, uint64_t start, uint64_t end,
			  GArray *out)
{
	g_array_set_size(out, 0);
	if (snapshot->root)
		collect_range(snapshot->root, start, end, out);
}

void snapshot_range(const struct snapshot *snapshot, uint64_t start, uint64_t end, GArray *out)
{
	snapshot_overlapping(snapshot, start, start < end ? end : 0, out);
	if (!out->len)
		return;

	struct piece *first = &g_array_index(out, struct piece, 0);
	struct piece *last = &g_array_index(out, struct piece, out->len - 1);

	first->start = MAX(first->start, start);
	last->end = MIN(last->end, end);
}

static struct piece *collect_all(const struct node *node, struct piece *out)
{
	for (unsigned slot = 0; slot < node->count; slot++) {
		if (node->is_leaf)
			*out++ = piece_at(node, slot);
		else
			out = collect_all(node->child[slot], out);
	}
	return out;
}

void snapshot_all(const struct snapshot *snapshot, GArray *out)
{
	g_array_set_size(out, snapshot->count);
	if (snapshot->root)
		collect_all(snapshot->root, (struct piece *)out->data);
}
