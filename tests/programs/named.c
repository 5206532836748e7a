/* Spins in a function whose name is chosen with -DNAME. All builds have one layout. */
#include <stdio.h>
#include <unistd.h>

#include "burn.h"

#ifndef NAME
#define NAME hot
#endif

int counter = 1;
char zeroes[1 << 16];

static __attribute__((noinline)) void NAME(void)
{
	BURN(40);
}

int main(int argc, char **argv)
{
	(void)argv;
	printf("%d %p %p %p\n", getpid(), (void *)NAME, (void *)&counter, (void *)zeroes);
	fflush(stdout);
	NAME();
	/* With an argument, it lives until its input ends. */
	return argc > 1 && getchar() != EOF;
}
