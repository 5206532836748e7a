/* A plugin for host.c. Build it with -DWORK=name, so that each has a function of its own. */
#ifndef WORK
#define WORK work
#endif

void run(void);

static __attribute__((noinline)) void WORK(void)
{
	for (volatile long turn = 0; turn < 200000000; turn++)
		;
}

void run(void)
{
	WORK();
}
