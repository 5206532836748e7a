/* Keeps the calling function busy, so that the samples fall in that very function. */
#pragma once

/* Roughly a millisecond for each unit. */
static inline __attribute__((always_inline)) void work(long units)
{
	unsigned long state = 1;

	for (long i = 0; i < units * 700000; i++) {
		state = state * 6364136223846793005U + 1;
		__asm__ volatile("" : "+r"(state));
	}
}
