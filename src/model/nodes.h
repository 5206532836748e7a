/*
 * The nodes of map trees, and how they are kept.
 *
 * A tree changes only the nodes that it owns. Freezing makes them shareable. A node that was copied
 * from another is then kept as a patch: the slots that differ or, if that is most, the slots in
 * use. So a change between two forks costs a slot or two for each level, not a node. The latest
 * patch of a line also has the whole node that it stands for; earlier ones are restored when read.
 *
 *	[node] <- patch <- patch <- patch -> [whole]
 */
#pragma once

#include "model/model.h"

enum {
	NODE_WIDTH = 32,
};

enum link_kind {
	LINK_FROZEN, /* to a node, or to nothing */
	LINK_OWNED,  /* to a node that only this tree has */
	LINK_PATCH,
};

struct link {
	void *to;
	enum link_kind kind;
};

/*
 * `end` is the key: a piece's end, or the last end below a child. Unused slots have the highest
 * key, so that a search need not heed the count. Nodes are never empty.
 */
struct node {
	void *origin; /* what an owned node was copied from, or NULL */
	bool origin_is_patch;
	bool is_leaf;
	uint32_t count;
	uint64_t end[NODE_WIDTH];
	union {
		uint64_t start[NODE_WIDTH];
		void *child[NODE_WIDTH];
	};
	union {
		map_id map[NODE_WIDTH];
		struct {
			unsigned kind : 2;    /* enum link_kind */
			unsigned pieces : 30; /* more would not fit in memory */
		} below[NODE_WIDTH];
	};
};

struct node_pool;
struct patch;

/* The pool holds all nodes of its trees. */
struct node_pool *node_pool_new(void);
void node_pool_free(struct node_pool *pool);

/* Each gives an owned node. */
struct node *node_new(struct node_pool *pool, bool is_leaf);
struct node *node_copy(struct node_pool *pool, struct link frozen);

/* Gives back an owned node, and those that it owns. */
void node_release(struct node_pool *pool, struct node *node);

/* Freezes an owned node, and those that it owns. Gives the link that takes its place. */
struct link node_freeze(struct node_pool *pool, struct node *node);

/* The result is good until the next call on the pool. */
const struct node *node_of_patch(struct node_pool *pool, const struct patch *patch);

/* The node of a patch if that is at hand, or else NULL. */
struct node *node_at_hand(const struct patch *patch);

static inline const struct node *node_read(struct node_pool *pool, struct link link)
{
	return G_UNLIKELY(link.kind == LINK_PATCH) ? node_of_patch(pool, link.to) : link.to;
}

static inline struct link node_child(const struct node *node, unsigned slot)
{
	return (struct link){ node->child[slot], node->below[slot].kind };
}

static inline void node_set_child(struct node *node, unsigned slot, struct link child)
{
	node->child[slot] = child.to;
	node->below[slot].kind = child.kind;
}

static inline void node_cut_to(struct node *node, unsigned count)
{
	while (node->count > count)
		node->end[--node->count] = UINT64_MAX;
}

static inline void node_move_slots(struct node *to, unsigned at, const struct node *from,
				   unsigned first, unsigned count)
{
	memmove(to->end + at, from->end + first, count * sizeof *to->end);
	memmove(to->start + at, from->start + first, count * sizeof *to->start);
	memmove(to->map + at, from->map + first, count * sizeof *to->map);
}

/* Turns the @removed slots at @at into @added ones, for the caller to fill. */
static inline void node_resize_gap(struct node *node, unsigned at, unsigned removed, unsigned added)
{
	if (removed != added && at + removed < node->count)
		node_move_slots(node, at + added, node, at + removed, node->count - at - removed);
	if (added < removed)
		node_cut_to(node, node->count - (removed - added));
	else
		node->count += added - removed;
}
