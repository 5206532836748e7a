/* Reads recordings of any layout into an outbox. This is the work of the reading thread. */
#pragma once

#include "perfdata/input.h"
#include "perfdata/outbox.h"

/*
 * Reads @inputs, of struct input, as one sequence in order of time, and marks the state complete.
 */
void reader_run(GPtrArray *inputs, struct outbox *outbox);
