/*
 * restless THREADS KINDS [SEED]: each thread changes its maps about every 150 microseconds, for
 * ever. KINDS are letters: m maps and unmaps, r remaps, p protects, b moves the break, f forks,
 * t starts threads. Prints a line once all threads run.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	SLOTS = 64,
	MOST_PAGES = 4,
	PAUSE_NS = 150000,
};

struct worker {
	unsigned seed;
	int is_first;
	struct slot {
		char *start;
		size_t size;
	} slots[SLOTS];
};

static const char *kinds;
static size_t page;
static int file;
static pthread_barrier_t all_running;

static size_t pick(struct worker *worker, size_t count)
{
	return (size_t)rand_r(&worker->seed) % count;
}

static int pick_protection(struct worker *worker)
{
	static const int protections[] = { PROT_READ, PROT_READ | PROT_WRITE,
					   PROT_READ | PROT_EXEC };

	return protections[pick(worker, 3)];
}

static void map_or_unmap(struct worker *worker, struct slot *slot, size_t size)
{
	const int fd = pick(worker, 2) ? file : -1;

	if (slot->start) {
		munmap(slot->start, slot->size);
		slot->start = NULL;
		return;
	}
	slot->size = size;
	slot->start = mmap(NULL, size, pick_protection(worker),
			   MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0), fd,
			   fd < 0 ? 0 : (off_t)(pick(worker, 64) * page));
}

static void *do_nothing(void *unused)
{
	return unused;
}

static void change(struct worker *worker, char kind)
{
	struct slot *slot = &worker->slots[pick(worker, SLOTS)];
	const size_t size = (1 + pick(worker, MOST_PAGES)) * page;
	pthread_t thread;

	if (kind == 'm') {
		map_or_unmap(worker, slot, size);
	} else if (kind == 'r' && slot->start) {
		char *moved = mremap(slot->start, slot->size, size, MREMAP_MAYMOVE);

		if (moved != MAP_FAILED)
			*slot = (struct slot){ moved, size };
	} else if (kind == 'p' && slot->start) {
		mprotect(slot->start, slot->size, pick_protection(worker));
	} else if (kind == 'b' && worker->is_first) {
		static char *base;

		base = base ? base : sbrk(0);
		if (brk(base + size))
			abort();
	} else if (kind == 'f') {
		if (!fork())
			_exit(0);
		wait(NULL);
	} else if (kind == 't' && !pthread_create(&thread, NULL, do_nothing, NULL)) {
		pthread_join(thread, NULL);
	}
}

static void *work(void *data)
{
	struct worker *worker = data;

	for (int i = 0; i < SLOTS; i++)
		change(worker, 'm');
	if (pthread_barrier_wait(&all_running) && write(STDOUT_FILENO, "ready\n", 6) < 0)
		abort();
	for (;;) {
		change(worker, kinds[pick(worker, strlen(kinds))]);
		/* The timer's slack and the wake-up take the rest. */
		nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS / 2 }, NULL);
	}
}

int main(int argc, char **argv)
{
	static struct worker workers[16];
	const unsigned count = argc > 2 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
	pthread_t thread;

	if (!count || count > 16)
		return 2;
	kinds = argv[2];
	page = (size_t)getpagesize();
	file = open(argv[0], O_RDONLY);
	pthread_barrier_init(&all_running, NULL, count);
	for (unsigned i = 0; i < count; i++) {
		workers[i].seed = i + 16 * (argc > 3 ? (unsigned)strtoul(argv[3], NULL, 10) : 0);
		workers[i].is_first = !i;
		if (i)
			pthread_create(&thread, NULL, work, &workers[i]);
	}
	work(workers);
}
