/*
 * jit_code anonymous|memfd NAME...: runs a copy of a function in a child, as a JIT would, and lists
 * it in the perf map file once under each NAME. Prints both pids, and where it runs and writes.
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	SIZE = 1 << 16,
	CODE_SIZE = 256,
};

static __attribute__((noinline, no_stack_protector)) void original(void)
{
	for (volatile int turn = 0; turn < 500000; turn++)
		;
}

static void list_code(const void *code, char **names)
{
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());

	FILE *file = *names ? fopen(path, "w") : NULL;

	for (; file && *names; names++)
		fprintf(file, "%lx %x %s\n", (unsigned long)code, CODE_SIZE, *names);
	if (file)
		fclose(file);
}

int main(int argc, char **argv)
{
	const int fd = argc > 1 && !strcmp(argv[1], "memfd") ? memfd_create("code", 0) : -1;
	char *code;
	char *view;

	if (fd < 0) {
		code = view = mmap(NULL, SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	} else if (ftruncate(fd, SIZE)) {
		return 1;
	} else {
		view = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
		code = mmap(NULL, SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
	}
	memcpy(view, (void *)original, CODE_SIZE);
	__builtin___clear_cache(code, code + CODE_SIZE);
	list_code(code, argv + 2);
	if (fork())
		return wait(NULL) < 0;
	printf("%d %d %p %p\n", getppid(), getpid(), (void *)code, (void *)view);
	while (clock() < CLOCKS_PER_SEC / 25)
		((void (*)(void))code)();
	return 0;
}
