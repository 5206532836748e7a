/*
 * The pages of one process on which a replay of the stream may be wrong.
 *
 * /proc is read while the process runs, so it is only right about the pages that nothing touched
 * meanwhile. A map record or an munmap settles its own pages, whatever was there. An mremap
 * settles nothing: it carries the state of its source, and any doubt, to its destination.
 *
 *	         doubts_begin_read()            doubts_end_read()
 *	unsure ----------------------> covered ------------------> settled by /proc
 *	   |                              |
 *	   +------------------------------+----------------------> settled by a record
 */
#pragma once

#include "live/proc.h"
#include "live/tracefs.h"

#define USER_SPACE ((struct range){ 0, UINT64_C(1) << 63 })

/* All zeros: none. */
struct doubts {
	struct ranges unsure;
	struct ranges covered; /* by the read that is under way */
	struct ranges cuts;    /* addresses from which a map was cut off during that read */
};

/* A system call that a thread has entered. */
struct call {
	const struct tracefs_event *entry; /* NULL if there is none */
	uint64_t arguments[CALL_VALUES];
	bool doubtful_source;
};

void doubts_clear(struct doubts *doubts);
bool doubts_remain(const struct doubts *doubts);

/* For the child of a fork. */
void doubts_inherit(struct doubts *child, const struct doubts *parent);

void doubts_settle(struct doubts *doubts, struct range range);

/* Call it again for a call under way whenever `unsure` is added to from outside. */
void doubts_enter_call(struct doubts *doubts, struct call *call);

/* Returns the range, often empty, that the call filled with contents that nobody knows. */
struct range doubts_exit_call(struct doubts *doubts, const struct call *call, uint64_t result);

void doubts_begin_read(struct doubts *doubts);

/* Once the records written during the read are in: the pages on which @maps is right. Clear it. */
struct ranges doubts_end_read(struct doubts *doubts, const struct proc_maps *maps);

bool call_failed(uint64_t result);
