#include "config.h"

#include "model/maptree.h"

enum {
	/* A level is added only when a full root splits, so this is out of reach. */
	DEPTH_MAX = 24,
	CACHE_LINE = 64,
	USUAL_PATCH_SIZE = 4 * CACHE_LINE,
};

/* From the root to a leaf, all owned: each node, and the slot taken in it. */
struct path {
	struct node *nodes[DEPTH_MAX];
	unsigned slots[DEPTH_MAX];
	int leaf;
	bool is_rightmost;
};

static void set_root(struct maptree *tree, struct link root)
{
	tree->now.root = root.to;
	tree->now.root_kind = root.kind;
}

static inline struct link owned(struct node *node)
{
	return (struct link){ node, LINK_OWNED };
}

void maptree_start(struct maptree *tree, struct snapshot from)
{
	*tree = (struct maptree){ .now = from };
}

struct snapshot maptree_freeze(struct maptree *tree, struct node_pool *pool)
{
	if (tree->now.root_kind == LINK_OWNED)
		set_root(tree, node_freeze(pool, tree->now.root));
	tree->copied = 0;
	return tree->now;
}

void maptree_release(struct maptree *tree, struct node_pool *pool)
{
	if (tree->now.root_kind == LINK_OWNED)
		node_release(pool, tree->now.root);
	set_root(tree, (struct link){ 0 });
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
	for (unsigned slot = BLOCK - 1; slot < NODE_WIDTH - 1; slot += BLOCK)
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

static struct link take_over(struct maptree *tree, struct node_pool *pool, struct link frozen)
{
	tree->copied++;
	return owned(frozen.to ? node_copy(pool, frozen) : node_new(pool, true));
}

static void descend(struct maptree *tree, struct node_pool *pool, uint64_t address,
		    struct path *path)
{
	if (G_UNLIKELY(tree->now.root_kind != LINK_OWNED))
		set_root(tree, take_over(tree, pool, snapshot_root(&tree->now)));

	struct node *node = tree->now.root;

	path->is_rightmost = true;
	for (int level = 0;; level++) {
		unsigned slot = first_above(node, address);

		path->nodes[level] = node;
		if (node->is_leaf) {
			path->slots[level] = slot;
			path->leaf = level;
			return;
		}
		path->is_rightmost &= slot >= node->count - 1;
		path->slots[level] = slot = MIN(slot, node->count - 1);
		if (G_UNLIKELY(node->below[slot].kind != LINK_OWNED))
			node_set_child(node, slot, take_over(tree, pool, node_child(node, slot)));
		node = node->child[slot];
	}
}

static inline uint64_t last_end(const struct node *node)
{
	return node->end[node->count - 1];
}

/* The path's leaf has @gained pieces: corrects what is said above it, and drops what is empty. */
static void repair(struct maptree *tree, struct node_pool *pool, const struct path *path,
		   int gained)
{
	tree->now.count += gained;
	for (int level = path->leaf; level > 0; level--) {
		struct node *node = path->nodes[level];
		struct node *parent = path->nodes[level - 1];
		const unsigned slot = path->slots[level - 1];

		if (!node->count) {
			node_resize_gap(parent, slot, 1, 0);
			node_release(pool, node);
		} else {
			parent->end[slot] = last_end(node);
			parent->below[slot].pieces += gained;
		}
	}
	if (!path->nodes[0]->count)
		maptree_release(tree, pool);
}

/* Maps come in runs of rising or falling addresses, which would leave even halves half empty. */
static unsigned split_point(const struct node *node, unsigned slot)
{
	if (!node->is_leaf)
		return node->count / 2;
	return slot + 1 >= node->count ? node->count - 2 : slot <= 1 ? 3 : node->count / 2;
}

static inline uint32_t pieces_in_slot(const struct node *node, unsigned slot)
{
	return node->is_leaf ? 1 : node->below[slot].pieces;
}

static void adopt(struct node *parent, unsigned slot, struct node *child)
{
	uint32_t pieces = 0;

	for (unsigned i = 0; i < child->count; i++)
		pieces += pieces_in_slot(child, i);
	node_set_child(parent, slot, owned(child));
	parent->below[slot].pieces = pieces;
	parent->end[slot] = last_end(child);
}

/*
 * Splits the path's leaf or, if that has no room above it, the highest full node that is in the
 * way.
 */
static void split(struct maptree *tree, struct node_pool *pool, const struct path *path)
{
	int level = path->leaf;

	while (level > 0 && path->nodes[level - 1]->count == NODE_WIDTH)
		level--;

	struct node *node = path->nodes[level];
	struct node *right = node_new(pool, node->is_leaf);
	struct node *parent = level ? path->nodes[level - 1] : node_new(pool, false);
	const unsigned slot = level ? path->slots[level - 1] : 0;
	const unsigned kept = split_point(node, path->slots[level]);

	right->count = node->count - kept;
	node_move_slots(right, 0, node, kept, right->count);
	node_cut_to(node, kept);

	node_resize_gap(parent, slot, level ? 1 : 0, 2);
	adopt(parent, slot, node);
	adopt(parent, slot + 1, right);
	if (!level)
		set_root(tree, owned(parent));
}

static inline void add_victim(struct piece_list *victims, struct piece piece)
{
	if (G_UNLIKELY(victims->count == victims->capacity)) {
		victims->capacity = MAX(NODE_WIDTH, 2 * victims->capacity);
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
			node_cut_to(leaf, first);
			repair(tree, pool, path, (int)first - (int)past);
		} else if (leaf->count - (past - first) + 3 > NODE_WIDTH) {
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

	node_resize_gap(leaf, slot, removed, count);
	for (unsigned i = 0; i < count; i++) {
		leaf->start[slot + i] = added[i].start;
		leaf->end[slot + i] = added[i].end;
		leaf->map[slot + i] = added[i].map;
		tree->now.size += added[i].end - added[i].start;
	}
	for (unsigned i = 0; i < victims->count; i++)
		tree->now.size -= victims->pieces[i].end - victims->pieces[i].start;
	repair(tree, pool, &path, (int)count - (int)removed);
}

struct piece snapshot_find(struct node_pool *pool, const struct snapshot *snapshot,
			   uint64_t address)
{
	for (struct link link = snapshot_root(snapshot); link.to;) {
		const struct node *node = node_read(pool, link);
		const unsigned slot = first_above(node, address);

		if (slot == node->count)
			break;
		if (node->is_leaf)
			return node->start[slot] <= address ? piece_at(node, slot)
							    : (struct piece){ 0 };
		link = node_child(node, slot);
	}
	return (struct piece){ 0 };
}

uint32_t snapshot_count_below(struct node_pool *pool, const struct snapshot *snapshot,
			      uint64_t address)
{
	uint32_t count = 0;

	for (struct link link = snapshot_root(snapshot); link.to;) {
		const struct node *node = node_read(pool, link);
		const unsigned slot = first_above(node, address);

		for (unsigned i = 0; i < slot; i++)
			count += pieces_in_slot(node, i);
		if (node->is_leaf || slot == node->count)
			break;
		link = node_child(node, slot);
	}
	return count;
}

/* False once a piece starts at or past @end. */
static bool collect_range(struct node_pool *pool, struct link link, uint64_t start, uint64_t end,
			  GArray *out)
{
	const struct node *node = node_read(pool, link);

	for (unsigned slot = first_above(node, start); slot < node->count; slot++) {
		if (!node->is_leaf) {
			if (!collect_range(pool, node_child(node, slot), start, end, out))
				return false;
			node = node_read(pool, link);
			continue;
		}
		if (node->start[slot] >= end)
			return false;

		const struct piece piece = piece_at(node, slot);

		g_array_append_val(out, piece);
	}
	return true;
}

void snapshot_overlapping(struct node_pool *pool, const struct snapshot *snapshot, uint64_t start,
			  uint64_t end, GArray *out)
{
	g_array_set_size(out, 0);
	if (snapshot->root)
		collect_range(pool, snapshot_root(snapshot), start, end, out);
}

void snapshot_range(struct node_pool *pool, const struct snapshot *snapshot, uint64_t start,
		    uint64_t end, GArray *out)
{
	snapshot_overlapping(pool, snapshot, start, start < end ? end : 0, out);
	if (!out->len)
		return;

	struct piece *first = &g_array_index(out, struct piece, 0);
	struct piece *last = &g_array_index(out, struct piece, out->len - 1);

	first->start = MAX(first->start, start);
	last->end = MIN(last->end, end);
}

/* Takes the pieces below @link from number @first on, until @out has reached @limit. */
static struct piece *collect_slice(struct node_pool *pool, struct link link, uint32_t first,
				   struct piece *out, const struct piece *limit)
{
	const struct node *node = node_read(pool, link);

	for (unsigned slot = 0; slot < node->count && out < limit; slot++) {
		if (first >= pieces_in_slot(node, slot)) {
			first -= pieces_in_slot(node, slot);
		} else if (node->is_leaf) {
			*out++ = piece_at(node, slot);
		} else {
			out = collect_slice(pool, node_child(node, slot), first, out, limit);
			first = 0;
			node = node_read(pool, link);
		}
	}
	return out;
}

void snapshot_slice(struct node_pool *pool, const struct snapshot *snapshot, uint32_t first,
		    uint32_t most, GArray *out)
{
	g_array_set_size(out, MIN(most, snapshot->count - MIN(first, snapshot->count)));
	if (out->len)
		collect_slice(pool, snapshot_root(snapshot), first, (struct piece *)out->data,
			      (struct piece *)out->data + out->len);
}

/* Where the way to the probe's address goes on; nowhere, after a leaf. */
static struct link next_link(const struct probe *probe)
{
	if (probe->at.kind == LINK_PATCH)
		return (struct link){ node_at_hand(probe->at.to), LINK_FROZEN };

	const struct node *node = probe->at.to;

	if (node->is_leaf)
		return (struct link){ 0 };
	return node_child(node, MIN(first_above(node, probe->address), node->count - 1));
}

void maptree_prefetch(struct probe *probes, unsigned count)
{
	while (count) {
		unsigned left = 0;

		for (unsigned i = 0; i < count; i++) {
			const struct link next = next_link(&probes[i]);
			const size_t size =
				next.kind == LINK_PATCH ? USUAL_PATCH_SIZE : sizeof(struct node);

			if (!next.to)
				continue;
			for (size_t offset = 0; offset < size; offset += CACHE_LINE)
				__builtin_prefetch((const char *)next.to + offset);
			probes[left++] = (struct probe){ next, probes[i].address };
		}
		count = left;
	}
}
