/* Following the user part of call chains to the first frame that is not in code. */
#pragma once

#include "findings/gaps.h"

/* Good until the next walk. */
struct walk {
	const map_id *owners; /* of the frames before that one; a run of one owner is given once */
	unsigned owner_count;
	struct gap gap; /* why that frame is not in code; FINDING_NONE if all are */
	uint64_t address;
};

struct chains;

struct chains *chains_new(struct survey *survey, struct symbols *symbols);
void chains_free(struct chains *chains);

/* @record is the sample at @event. Quickest when the events come in order. */
const struct walk *chains_walk(struct chains *chains, event_id event, const struct record *record);
