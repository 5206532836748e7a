/*
 * patient: does what each line of its input says, answers "done", and ends with its input.
 *
 *	threads N   starts N idle threads            maps N    makes N maps that cannot merge
 *	load FILE   maps a page of FILE              unload    unmaps that page
 *	fork        starts a child that only waits   churn N   maps and unmaps a page N times
 *	spin MS     uses that much CPU time          leave     the leader exits; a thread goes on
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static size_t page;

static void *map_page(int protection, int fd)
{
	return mmap(NULL, page, protection, MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
}

static void *idle(void *unused)
{
	for (;;)
		pause();
	return unused;
}

static void start_threads(long count, void *(*body)(void *))
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 128 << 10);
	while (count--)
		if (pthread_create(&thread, &small, body, NULL))
			_exit(1);
}

static __attribute__((noinline)) void spin(long milliseconds)
{
	for (const clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;)
		for (volatile int i = 0; i < 100000; i++)
			continue;
}

static void obey(const char *verb, const char *argument)
{
	static void *loaded;
	long count = strtol(argument, NULL, 10);

	if (!strcmp(verb, "threads"))
		start_threads(count, idle);
	if (!strcmp(verb, "spin"))
		spin(count);
	if (!strcmp(verb, "load"))
		loaded = map_page(PROT_READ, open(argument, O_RDONLY));
	if (!strcmp(verb, "unload"))
		munmap(loaded, page);
	if (!strcmp(verb, "fork") && !fork()) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		idle(NULL);
	}
	while (!strcmp(verb, "maps") && count--)
		map_page(count % 2 ? PROT_READ : PROT_READ | PROT_WRITE, -1);
	while (!strcmp(verb, "churn") && count--)
		munmap(map_page(PROT_READ, -1), page);
}

static void *serve(void *unused)
{
	char line[4200];

	while (puts("done") >= 0 && !fflush(stdout) && fgets(line, sizeof line, stdin)) {
		const char *verb = strtok(line, " \n");
		const char *argument = strtok(NULL, "\n");

		if (!strcmp(verb, "leave")) {
			start_threads(1, serve);
			pthread_exit(unused);
		}
		obey(verb, argument ? argument : "");
	}
	_exit(0);
}

int main(void)
{
	page = (size_t)getpagesize();
	serve(NULL);
}
