/* The owners of a sample's addresses: its instruction, its data address and its frames. */
#pragma once

#include "model/model.h"

struct location {
	uint64_t address;
	enum cpu_mode mode;
	group_id group;     /* where it was looked up; 0 if this mode has none */
	struct piece piece; /* its map is 0 if there is no owner */
	bool inferred;      /* the owner was announced only afterwards */
};

struct frame {
	struct location location; /* a return address is looked up, and given here, minus one */
	uint64_t recorded;        /* the address in the call chain */
	bool before_exec; /* sampled inside execve: looked up in the group that it replaced */
};

/* @record is the sample at @event. To spare a look into the past, the piece may be the whole map.
 */
struct location sample_instruction(struct model *model, event_id event,
				   const struct record *record);

/* The address is 0 if the sample has none. */
struct location sample_data(struct model *model, event_id event, const struct record *record);

/* Sets @out, of struct frame, innermost first. With no call chain that is the instruction alone. */
void sample_frames(struct model *model, event_id event, const struct record *record, GArray *out);

/* Any address of a task whose group is @group: in that group, or else among the kernel's maps. */
struct location locate_address(struct model *model, group_id group, event_id event,
			       uint64_t address);
