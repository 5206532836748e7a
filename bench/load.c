/* Real process behaviour to record with perf: one mode per way a map model gets expensive. */
#define _GNU_SOURCE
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
	PAGE = 4096,
	ANON = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
};

static void *checked(void *p)
{
	if (p == MAP_FAILED) {
		perror("mmap");
		exit(1);
	}
	return p;
}

/* Executable pages with a hole after each, so the kernel cannot merge them. */
static char *scatter(long maps)
{
	char *arena = checked(mmap(NULL, 2 * maps * PAGE, PROT_NONE, ANON, -1, 0));
	for (long i = 0; i < maps; i++)
		checked(mmap(arena + 2 * i * PAGE, PAGE, PROT_READ | PROT_EXEC, ANON | MAP_FIXED,
			     -1, 0));
	return arena;
}

/* A parallel build: a chain of `depth` shells, then `jobs` short programs. */
static int build(char *self, long depth, long jobs)
{
	static char *const tools[][4] = {
		{ "ls", "/dev/null" },  { "sed", "q", "/dev/null" }, { "grep", "x", "/dev/null" },
		{ "sh", "-c", "true" }, { "find", "/dev/null" },     { "tar", "--version" },
	};
	if (depth > 0) {
		char line[4200];
		snprintf(line, sizeof line, "'%s' build %ld %ld; true", self, depth - 1, jobs);
		return system(line) != 0; /* NOLINT(cert-env33-c): the shell is the point */
	}
	if (!freopen("/dev/null", "w", stdout))
		return 1;
	for (long i = 0; i < jobs; i++) {
		char *const *tool = tools[random() % 6];
		if (fork() == 0) {
			execvp(tool[0], tool);
			_exit(127);
		}
		if (i > 0)
			wait(NULL);
	}
	wait(NULL);
	return 0;
}

/* A pre-forking server: a parent with many maps, children that each change one. */
static int prefork(long maps, long children)
{
	char *arena = scatter(maps);
	for (long i = 0; i < children; i++) {
		char *page = arena + 2 * (random() % maps) * PAGE;
		if (fork() == 0) {
			checked(mmap(page, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
				     ANON | MAP_FIXED, -1, 0));
			_exit(0);
		}
		wait(NULL);
	}
	return 0;
}

/* A JIT: code pieces of mixed sizes placed over one another in one arena. */
static int jit(long pages, long changes)
{
	char *arena = checked(mmap(NULL, (pages + 8) * PAGE, PROT_NONE, ANON, -1, 0));
	for (long i = 0; i < changes; i++) {
		int prot = PROT_EXEC | (random() % 2 ? PROT_READ : PROT_READ | PROT_WRITE);
		checked(mmap(arena + random() % pages * PAGE, (1 + random() % 8) * PAGE, prot,
			     ANON | MAP_FIXED, -1, 0));
	}
	return 0;
}

static __attribute__((noinline)) uint64_t descend(int depth, uint64_t x)
{
	char text[32];
	if (depth > 0)
		return descend(depth - 1, x * 6364136223846793005u + 1) ^ x;
	snprintf(text, sizeof text, "%lu", (unsigned long)x);
	return strtoull(text, NULL, 10);
}

static void *spin(void *seconds)
{
	volatile uint64_t sink = 0;
	for (time_t end = time(NULL) + (long)seconds; time(NULL) < end;)
		for (int i = 0; i < 1000; i++)
			sink += descend(i % 24, sink);
	return NULL;
}

static void *idle(void *seconds)
{
	sleep((long)seconds);
	return NULL;
}

/* `count` threads in `body`; prints the pid once all exist, for a recorder to attach to. */
static int threads(long count, void *(*body)(void *), long seconds)
{
	pthread_attr_t attr;
	pthread_t last = 0;
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, 128 << 10);
	for (long i = 0; i < count; i++)
		if (pthread_create(&last, &attr, body, (void *)seconds)) {
			fprintf(stderr, "cannot start thread %ld\n", i);
			return 1;
		}
	printf("%d\n", getpid());
	fflush(stdout);
	return pthread_join(last, NULL);
}

int main(int argc, char **argv)
{
	if (argc == 4) {
		const long a = strtol(argv[2], NULL, 10);
		const long b = strtol(argv[3], NULL, 10);
		const char *seed = getenv("SEED");

		srandom(seed ? strtoul(seed, NULL, 10) : 1);
		if (!strcmp(argv[1], "build"))
			return build(argv[0], a, b);
		if (!strcmp(argv[1], "prefork"))
			return prefork(a, b);
		if (!strcmp(argv[1], "jit"))
			return jit(a, b);
		if (!strcmp(argv[1], "spin"))
			return threads(a, spin, b);
		if (!strcmp(argv[1], "idle"))
			return threads(a, idle, b);
	}
	fputs("usage: load build DEPTH JOBS | prefork MAPS CHILDREN | jit PAGES CHANGES\n"
	      "          | spin THREADS SECONDS | idle THREADS SECONDS\n",
	      stderr);
	return 2;
}
