/*
 * The pieces of one address space, as a B+ tree that is copied on write.
 *
 * A tree changes in place only the nodes that it owns. Freezing gives them up, so they become a
 * snapshot that anyone may share; that is all that a fork costs.
 *
 *	snapshot -> [root]     [root'] <- the tree, after one change in B
 *	             /   \     /    \
 *	           [B]    [ A ]     [B']
 */
#pragma once

#include "model/nodes.h"

enum {
	/* A smaller tree stays in the cache by itself. */
	PREFETCHED_GROUP_MAPS = 32768,
};

struct snapshot {
	void *root;    /* NULL if empty */
	uint64_t size; /* of all pieces, in bytes */
	uint32_t count;
	enum link_kind root_kind;
};

struct maptree {
	struct snapshot now;
	uint32_t copied; /* nodes, since the last freeze */
};

/* A list that is filled again for every change, and so must cost less than a GArray. */
struct piece_list {
	struct piece *pieces;
	uint32_t count;
	uint32_t capacity;
};

/* An address that is about to be looked up or changed. */
struct probe {
	struct link at;
	uint64_t address;
};

static inline struct link snapshot_root(const struct snapshot *snapshot)
{
	return (struct link){ snapshot->root, snapshot->root_kind };
}

/* @from is frozen. */
void maptree_start(struct maptree *tree, struct snapshot from);
struct snapshot maptree_freeze(struct maptree *tree, struct node_pool *pool);

/* Gives back the nodes made since the last freeze. The tree must be started again to be used. */
void maptree_release(struct maptree *tree, struct node_pool *pool);

/*
 * Lays @map over the range, or makes a hole if it is 0. Sets @victims to the pieces that
 * it overlapped, as they were; what of them lies outside its range stays.
 */
void maptree_place(struct maptree *tree, struct node_pool *pool, uint64_t start, uint64_t end,
		   map_id map, struct piece_list *victims);

/* The piece that holds @address; its map is 0 if there is none. */
struct piece snapshot_find(struct node_pool *pool, const struct snapshot *snapshot,
			   uint64_t address);

/* How many pieces end at or below @address. */
uint32_t snapshot_count_below(struct node_pool *pool, const struct snapshot *snapshot,
			      uint64_t address);

/* Sets @out, of struct piece, to the pieces that would be the victims of a map of this range. */
void snapshot_overlapping(struct node_pool *pool, const struct snapshot *snapshot, uint64_t start,
			  uint64_t end, GArray *out);

/* The same, cut to the range; nothing if it is empty. */
void snapshot_range(struct node_pool *pool, const struct snapshot *snapshot, uint64_t start,
		    uint64_t end, GArray *out);

/* Sets @out to at @most so many pieces, from number @first on. Those of no length count too. */
void snapshot_slice(struct node_pool *pool, const struct snapshot *snapshot, uint32_t first,
		    uint32_t most, GArray *out);

/* Brings the nodes on the probes' ways into the cache, waiting for all of a level at once. */
void maptree_prefetch(struct probe *probes, unsigned count);
