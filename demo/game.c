/* The main character: it starts threads, swaps plugins, patches its own code, and forks. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

enum {
	PAGE = 4096
};

/* One page each, so that patching the second leaves a piece of the program on either side. */
#define ON_ITS_OWN_PAGE __attribute__((noinline, aligned(PAGE)))

static ON_ITS_OWN_PAGE void read_input(void)
{
	work(6);
}

static ON_ITS_OWN_PAGE void draw_frame(void)
{
	work(18);
}

static ON_ITS_OWN_PAGE void keep_score(void)
{
	work(6);
}

static void run_frame(void)
{
	read_input();
	draw_frame();
	keep_score();
}

static void *assist(void *name)
{
	prctl(PR_SET_NAME, name);
	for (int i = 0; i < 8; i++) {
		work(3);
		usleep(15000);
	}
	return NULL;
}

static void play_level(const char *plugin)
{
	void *level = dlopen(plugin, RTLD_NOW);
	void (*play)(void) = level ? (void (*)(void))dlsym(level, "play") : NULL;

	if (!play)
		abort();
	play();
	dlclose(level);
}

/* Puts an anonymous copy in place of a page of code, as hot patchers and huge-page loaders do. */
static void patch(void *page)
{
	static char code[PAGE];

	memcpy(code, page, PAGE);
	if (mmap(page, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		 0) == MAP_FAILED)
		abort();
	memcpy(page, code, PAGE);
	mprotect(page, PAGE, PROT_READ | PROT_EXEC);
}

static void replay_in_a_child(void)
{
	if (fork() == 0) {
		prctl(PR_SET_NAME, "replay");
		run_frame();
		_exit(0);
	}
	wait(NULL);
}

int main(void)
{
	pthread_t audio;
	pthread_t physics;

	run_frame();
	pthread_create(&audio, NULL, assist, "audio");
	pthread_create(&physics, NULL, assist, "physics");
	play_level("forest.so");
	play_level("castle.so");
	patch((void *)draw_frame);
	run_frame();
	replay_in_a_child();
	pthread_join(audio, NULL);
	pthread_join(physics, NULL);
	return 0;
}
