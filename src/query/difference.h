/* Where two address spaces differ, range by range. They may be under different rules. */
#pragma once

#include "model/model.h"

struct side {
	struct model *model;
	group_id group;
	event_id event;
};

/* A range in which one side has something that the other has not. */
struct difference {
	struct piece piece;
	uint64_t offset;
	bool is_second;
};

/* Of struct difference, by address. Maps that only are cut differently do not differ. */
GArray *difference_find(struct side first, struct side second);
