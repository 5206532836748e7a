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

/*
 * @record is the sample at @event. To spare a look into the past, the piece may be the whole map.
 */
struct location sample_instruction(struct model *model, event_id event,
				   const struct record *record);

/* Whether two models of one recording give a sample the same contents. Either map may be 0. */
bool same_owner(const struct model *model, map_id owner, const struct model *other_model,
		map_id other_owner);

/* The address is 0 if the sample has none. */
struct location sample_data(struct model *model, event_id event, const struct record *record);

/* Sets @out, of struct frame, innermost first. With no call chain that is the instruction alone. */
void sample_frames(struct model *model, event_id event, const struct record *record, GArray *out);

/* The part of a call chain that lies in the task's own code. */
struct user_chain {
	struct cursor addresses; /* an instruction, then return addresses */
	group_id group;          /* where they are to be looked up, */
	event_id event;          /* and when */
	bool before_exec;
};

/* False if the sample has no such part. Looks up no frame, so it suits a sweep of all samples. */
bool sample_user_chain(struct model *model, event_id event, const struct record *record,
		       struct user_chain *out);

/* The owner of a user address, and the first event at which that may change; 0 if never. */
struct location locate_lasting(struct model *model, group_id group, event_id event,
			       uint64_t address, event_id *until);

/* Any address of a task whose group is @group: in that group, or else among the kernel's maps. */
struct location locate_address(struct model *model, group_id group, event_id event,
			       uint64_t address);
