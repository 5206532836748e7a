/* One address through time: its owners in a task and, before each fork, in the task's ancestors. */
#pragma once

#include "model/holders.h"

enum tenure_end {
	TENURE_LASTS, /* to the end of the recording, or of the task */
	TENURE_REPLACED,
	TENURE_UNMAPPED,
	TENURE_EXEC,
};

/* One map's time as the owner: from its event up to, but not at, @until. */
struct tenure {
	map_id map;
	event_id until; /* 0 while it lasts */
	enum tenure_end end;
};

/*
 * Sets @out, of struct tenure, to every owner that an address has had for @group, oldest first.
 * @holders are that address's.
 */
void history_of_address(const struct model *model, group_id group, const GArray *holders,
			GArray *out);

/*
 * For anonymous code: the piece of a file's code that it took the place of, as when a program moves
 * its text to huge pages. The map is 0 if there is none. This is an inference.
 */
struct piece history_covered_code(struct model *model, map_id id, uint64_t address);
