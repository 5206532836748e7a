/* Uses processor time inside the calling function, however busy the machine is. */
#pragma once

#include <time.h>

#define BURN(milliseconds)                                                                         \
	for (const clock_t until = clock() + (milliseconds) * (CLOCKS_PER_SEC / 1000);             \
	     clock() < until;)                                                                     \
		for (volatile int turn = 0; turn < 500000; turn++)
