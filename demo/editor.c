/* A bystander: two threads that wake now and then, from before the recording until after it. */
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "work.h"

static void *check_spelling(void *unused)
{
	prctl(PR_SET_NAME, "spell");
	puts("ready");
	fflush(stdout);
	while (usleep(45000) == 0)
		work(2);
	return unused;
}

int main(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, check_spelling, NULL);
	while (usleep(30000) == 0)
		work(2);
	return 0;
}
