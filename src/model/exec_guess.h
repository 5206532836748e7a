/* Kernels before 3.16 do not flag the COMM of an exec. What follows it gives it away. */
#pragma once

#include "perfdata/recording.h"

enum {
	EXEC_GUESS_EVENTS = 4096, /* how far it looks ahead */
};

/* Whether the recording's kernel is known to flag execs. */
bool exec_is_flagged(const struct recording *recording);

/* Whether a new program image follows @comm, the record at @event. */
bool exec_guess(const struct recording *recording, event_id event, const struct record *comm);
