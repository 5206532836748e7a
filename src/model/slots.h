/*
 * A node's slots in few bytes. Neighbours lie close together, and mostly on page boundaries, so
 * each is kept as its distance from the one before and its length, without the low bits that are
 * zero in all of them. That is about six bytes for a piece, in place of twenty.
 */
#pragma once

#include "model/nodes.h"

enum {
	PACKED_SLOTS_MAX = 1 + NODE_WIDTH * (10 + 10 + sizeof(map_id)),
};

/* Gives the number of bytes that it wrote to @out. */
size_t slots_pack(const struct node *node, unsigned first, unsigned count, uint8_t *out);
void slots_unpack(const uint8_t *packed, struct node *node, unsigned first, unsigned count);
