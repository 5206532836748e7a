/* lives SCENE: processes and threads whose histories perf flattens. */
#define _GNU_SOURCE
#include <err.h>
#include <linux/sched.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#ifdef LARGE
/* Text that reaches past the end of the smaller build of this program. */
__asm__(".text; .globl far_end; .skip 0x40000; far_end: .skip 16");
extern const char far_end[];
#else
static const char far_end[1];
#endif

static void spin_in_grandchild(void)
{
	for (int generation = 0; generation < 2; generation++) {
		const pid_t child = fork();

		if (child) {
			waitpid(child, NULL, 0);
			_exit(0);
		}
	}
	printf("%d %d\n", getppid(), getpid());
	BURN(20);
}

static void reuse_pid(void)
{
	pid_t pid = fork();
	struct clone_args again = { .exit_signal = SIGCHLD,
				    .set_tid = (uintptr_t)&pid,
				    .set_tid_size = 1 };

	if (!pid) {
		prctl(PR_SET_NAME, "first-life");
		_exit(0);
	}
	waitpid(pid, NULL, 0);

	const long second = syscall(SYS_clone3, &again, sizeof again);

	if (!second) {
		prctl(PR_SET_NAME, "second-life");
		_exit(0);
	}
	waitpid(pid, NULL, 0);
	printf("%ld\n", second);
}

static void grow_and_free(void)
{
	enum {
		BLOCKS = 4,
		SIZE = 64 << 20
	};
	void *blocks[BLOCKS];

	for (int i = 0; i < BLOCKS; i++)
		blocks[i] = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	for (int i = 0; i < BLOCKS; i++)
		munmap(blocks[i], SIZE);
}

static void *work(void *name)
{
	prctl(PR_SET_NAME, name);
	prctl(PR_SET_NAME, "request-handler");
	return NULL;
}

static void rename_threads(void)
{
	static char names[][16] = { "pool-1", "pool-2" };

	for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
		pthread_t thread;

		pthread_create(&thread, NULL, work, names[i]);
		pthread_join(thread, NULL);
	}
}

int main(int argc, char **argv)
{
	const char *scene = argc > 1 ? argv[1] : "";

	if (!strcmp(scene, "inherit"))
		spin_in_grandchild();
	if (!strcmp(scene, "reuse"))
		reuse_pid();
	if (!strcmp(scene, "peak"))
		grow_and_free();
	if (!strcmp(scene, "rename"))
		rename_threads();
	if (!strcmp(scene, "exec") && argc > 2) {
		dprintf(STDOUT_FILENO, "%p\n", (const void *)far_end);
		execl(argv[2], argv[2], (char *)NULL);
		err(1, "%s", argv[2]);
	}
	return 0;
}
