/*
 * churn announced|all SEED: random changes to the address space, across threads, forks and execs.
 * At many moments a process saves /proc/self/maps as ./maps-PID-TIME, on CLOCK_MONOTONIC.
 * "announced" keeps to the changes that the kernel reports without tracepoints.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ARENA ((char *)0x10000000)

enum change {
	MAP_A_FILE,
	MAP_MEMORY,
	PROTECT,
	ANNOUNCED_CHANGES,
	UNMAP = ANNOUNCED_CHANGES,
	MOVE,
	RESIZE,
	MOVE_AND_KEEP,
	KEEP_FROM_FORK,
	MOVE_BREAK,
	ALL_CHANGES,
};

static bool all;
static unsigned seed;
static long page;
static int files[2];

static long pick(long count)
{
	return rand_r(&seed) % count;
}

static void save_truth(void)
{
	static char text[1 << 20];
	const int in = open("/proc/self/maps", O_RDONLY);
	char name[64];
	struct timespec now;
	ssize_t size = 0;

	for (ssize_t got; (got = read(in, text + size, sizeof text - size)) > 0;)
		size += got;
	clock_gettime(CLOCK_MONOTONIC, &now);
	close(in);
	snprintf(name, sizeof name, "maps-%d-%ld.%09ld", getpid(), now.tv_sec, now.tv_nsec);

	const int out = creat(name, 0600);

	if (write(out, text, size) != size)
		abort();
	close(out);
}

/* Many of these calls fail, on holes in the arena. */
static void change(void)
{
	static const int protections[] = { PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE,
					   PROT_READ | PROT_EXEC };
	const int protection = protections[pick(4)];
	const int fixed = MREMAP_MAYMOVE | MREMAP_FIXED;
	char *at = ARENA + pick(256) * page;
	char *to = ARENA + pick(256) * page;
	const long size = (1 + pick(8)) * page;
	const long new_size = (1 + pick(8)) * page;

	switch (pick(all ? ALL_CHANGES : ANNOUNCED_CHANGES)) {
	case MAP_A_FILE:
		(void)mmap(at, size, protection, MAP_PRIVATE | MAP_FIXED, files[pick(2)],
			   pick(16) * page);
		break;
	case MAP_MEMORY:
		(void)mmap(at, size, protection, MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0);
		break;
	case PROTECT:
		mprotect(at, size, protection);
		break;
	case UNMAP:
		munmap(at, size);
		break;
	case MOVE:
		mremap(at, page, new_size, fixed, to);
		break;
	case RESIZE:
		mremap(at, size, new_size, pick(2) ? MREMAP_MAYMOVE : 0);
		break;
	case MOVE_AND_KEEP:
		mremap(at, page, page, fixed | MREMAP_DONTUNMAP, to);
		break;
	case KEEP_FROM_FORK:
		madvise(at, size, pick(3) ? MADV_DONTFORK : MADV_DOFORK);
		break;
	default:
		sbrk(3 * page);
		sbrk(-page);
		break;
	}
}

static int churn(void *unused)
{
	for (int i = 0; i < 150; i++)
		change();
	save_truth();
	return unused != NULL;
}

static void *in_thread(void *unused)
{
	prctl(PR_SET_NAME, "renamed");
	churn(NULL);
	return unused;
}

static void *exec_again(void *arguments)
{
	char **argv = arguments;

	execl(argv[0], argv[0], argv[1], argv[2], "last", (char *)NULL);
	abort();
}

static int unmap_and_exec(void *argv)
{
	munmap(ARENA, 9 * page);
	return exec_again(argv) != NULL;
}

static void do_the_unannounced(char **argv)
{
	static char stack[1 << 16];
	const int segment = shmget(IPC_PRIVATE, 3 * page, 0600);
	const void *shared = shmat(segment, NULL, 0);

	shmctl(segment, IPC_RMID, NULL);
	shmdt(shared);
	dlclose(dlopen("libm.so.6", RTLD_NOW));
	dlopen("libresolv.so.2", RTLD_NOW);
	save_truth();

	clone(churn, stack + sizeof stack, CLONE_VM | SIGCHLD, NULL);
	wait(NULL);
	save_truth();

	clone(unmap_and_exec, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, argv);
	wait(NULL);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc < 3)
		return 2;
	all = !strcmp(argv[1], "all");
	seed = strtoul(argv[2], NULL, 10) * 2 + (argc > 3);
	page = getpagesize();
	files[0] = open("a.bin", O_RDWR | O_CREAT, 0600);
	files[1] = open("b.bin", O_RDWR | O_CREAT, 0600);
	churn(NULL);
	if (argc > 3)
		return 0;

	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);
	if (all)
		do_the_unannounced(argv);

	if (!fork()) {
		save_truth();
		churn(NULL);
		if (!fork())
			exec_again(argv);
		wait(NULL);
		churn(NULL);
		pthread_create(&thread, NULL, exec_again, argv);
		pause();
	}
	wait(NULL);
	return churn(NULL);
}
