/* Signals, turned into something that the main loop can poll. They may arrive on any thread. */
#pragma once

#include <stdbool.h>

/* @on_crash runs inside the handler of a fatal signal, before the signal takes its course. */
void signals_catch(void (*on_crash)(void));
void signals_release(void);

/* Polls readable from a signal's arrival until signals_drain(). */
int signals_fd(void);
void signals_drain(void);

/* Whether @number has arrived since the last call. */
bool signals_take(int number);

/* Stops every process of the job, and returns when it is continued. */
void signals_stop_job(void);
