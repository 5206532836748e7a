/*
 * troubles SCENE [ARGUMENT]: does one of the things that spoil a profile.
 * Built with -DPLUGIN, it is a library that has only spin().
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CODE (PROT_READ | PROT_EXEC)
#define DATA (PROT_READ | PROT_WRITE)

typedef void spinner(void);

/* Calls nothing and has its pages to itself, so a copy of it runs anywhere. */
__asm__(".pushsection spin_text, \"ax\"; .balign 65536; .popsection");
__attribute__((section("spin_text"), noinline, no_stack_protector)) void spin(void)
{
	for (volatile int i = 0; i < 200000; i++)
		;
}

#ifndef PLUGIN
/* The linker's names for the ends of that section. */
extern char spin_start[] __asm__("__start_spin_text"), spin_end[] __asm__("__stop_spin_text");

static size_t page;
static const char *argument;

static uint64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* For 60 ms of this thread's own time, however busy the machine is. */
__attribute__((noinline)) static void run(spinner *code)
{
	const uint64_t end = now(CLOCK_THREAD_CPUTIME_ID) + 60000000;

	while (now(CLOCK_THREAD_CPUTIME_ID) < end)
		code();
}

static char *map(void *at, size_t size, int protection, int flags)
{
	char *memory = mmap(at, size, protection, MAP_ANONYMOUS | flags, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

static void protect(char *at, size_t size, int protection)
{
	if (mprotect(at, size, protection))
		err(1, "mprotect");
}

static spinner *emit(char *at, const char *code)
{
	memcpy(at, code, (size_t)(spin_end - spin_start));
	__builtin___clear_cache(at, at + page);
	protect(at, page, CODE);
	return (spinner *)at;
}

static spinner *generate(void)
{
	return emit(map(NULL, page, DATA, MAP_PRIVATE), spin_start);
}

static void *load_plugin(spinner **code)
{
	void *plugin = dlopen(argument, RTLD_NOW);

	if (!plugin)
		errx(1, "%s", dlerror());
	*code = (spinner *)dlsym(plugin, "spin");
	return plugin;
}

/* Neighbours differ, so that the kernel cannot merge them. */
static void map_many(int count)
{
	for (int i = 0; i < count; i++)
		map(NULL, page, i % 2 ? CODE : PROT_EXEC | DATA, MAP_PRIVATE);
}

static void plain(void)
{
	run(spin);
}

/* The parent is the recorder, whose buffer for this CPU overflows while it is stopped. */
static void lose(void)
{
	spinner *code;
	cpu_set_t here;

	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	sched_setaffinity(0, sizeof here, &here);
	kill(getppid(), SIGSTOP);
	map_many(20000);
	load_plugin(&code);
	kill(getppid(), SIGCONT);
	for (int i = 0; i < 5; i++)
		run(code);
}

static _Noreturn void *run_until_killed(void *code)
{
	puts("ready");
	fflush(stdout);
	alarm(120);
	for (;;)
		run((spinner *)code);
}

/* The plugin lies above the other maps, and so comes after them in /proc. */
static void crowd(void)
{
	spinner *code;

	load_plugin(&code);
	map_many(60000);
	run_until_killed((void *)code);
}

static void zombie(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, run_until_killed, (void *)spin);
	pthread_exit(NULL);
}

static void replace_text(bool unmaps)
{
	spinner *code;
	char *copy = map(NULL, page, DATA, MAP_PRIVATE);

	load_plugin(&code);
	memcpy(copy, (void *)code, page);
	if (unmaps)
		munmap((void *)code, page);
	run(emit(map((void *)code, page, DATA, MAP_PRIVATE | MAP_FIXED), copy));
	_exit(0);
}

static void cover(void)
{
	replace_text(false);
}

static void swap(void)
{
	replace_text(true);
}

static void move_to(spinner *code, void *place)
{
	if (mremap((void *)code, page, page, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED)
		err(1, "mremap");
	run((spinner *)place);
}

static void move(void)
{
	move_to(generate(), map(NULL, page, PROT_NONE, MAP_PRIVATE));
}

static void move_onto_plugin(void)
{
	spinner *own = generate();
	spinner *dead;

	dlclose(load_plugin(&dead));
	move_to(own, (void *)dead);
}

static void jit(void)
{
	spinner *code = generate();

	printf("%d %lx\n", getpid(), (unsigned long)code);
	run(code);
}

static void dump_code(FILE *dump, const char *code, uint64_t index)
{
	const uint64_t size = (uint64_t)(spin_end - spin_start);
	const struct {
		uint32_t id, size;
		uint64_t time;
		uint32_t pid, tid;
		uint64_t vma, address, code_size, index;
		char name[8];
	} load = { 0,        sizeof load + size, now(CLOCK_MONOTONIC), getpid(),
		   getpid(), (uintptr_t)code,    (uintptr_t)code,      size,
		   index,    "emitted" };

	fwrite(&load, sizeof load, 1, dump);
	fwrite(code, size, 1, dump);
}

static FILE *open_jitdump(void)
{
	const struct {
		uint32_t magic, version, size, machine, padding, pid;
		uint64_t time, flags;
	} header = { 0x4a695444, 1, sizeof header, EM_NONE, 0, getpid(), now(CLOCK_MONOTONIC), 0 };
	char name[32];

	snprintf(name, sizeof name, "jit-%d.dump", getpid());

	FILE *dump = fopen(name, "w+");

	if (!dump || mmap(NULL, page, CODE, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
		err(1, "%s", name);
	fwrite(&header, sizeof header, 1, dump);
	return dump;
}

/* perf inject drops the records of private anonymous memory, but not those of shared. */
static void grow(void)
{
	FILE *dump = open_jitdump();
	char *region = map(NULL, 3 * page, DATA, argument ? MAP_SHARED : MAP_PRIVATE);

	for (uint64_t i = 0; i < 3; i++) {
		emit(region + i * page, spin_start);
		dump_code(dump, region + i * page, i);
		run((spinner *)region);
	}
	fclose(dump);
	printf("%lx\n", (unsigned long)region);
}

static void resize(void)
{
	size_t size = 64 * page;
	char *block = map(NULL, size, DATA, MAP_PRIVATE);

	for (int i = 0; i < 6; i++, size *= 2) {
		block = mremap(block, size, 2 * size, MREMAP_MAYMOVE);
		if (block == MAP_FAILED)
			err(1, "mremap");
		madvise(block, 2 * size, MADV_NOHUGEPAGE);
		memset(block + size, 1, size);
	}
}

static sigjmp_buf recovery;

static void recover(int signal)
{
	siglongjmp(recovery, signal);
}

static void probe(void)
{
	static volatile char *volatile nowhere = (volatile char *)8;

	sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = recover }, NULL);
	for (int i = 0; i < 500; i++)
		if (!sigsetjmp(recovery, 1))
			*nowhere = 1;
}

/* Without frame pointers, a compiler keeps pointers to data in that register. */
__attribute__((noinline)) static int compare_on_false_frame(const void *first, const void *second)
{
	void *volatile *frame = __builtin_frame_address(0);
	void *const caller = *frame;
	volatile uintptr_t junk[2] = { 0, 0x1234 };

	*frame = (void *)junk;
	spin();
	*frame = caller;
	return first != second;
}

static void compare_nothing(void)
{
	compare_on_false_frame(NULL, NULL);
}

static void derail(void)
{
	run(compare_nothing);
}

static void sort_two(void)
{
	char items[2] = { 0 };

	qsort(items, sizeof items, 1, compare_on_false_frame);
}

static void call_back(void)
{
	run(sort_two);
}

static void prefork(void)
{
	map_many(2000);
	for (int i = 0; i < 50; i++) {
		if (!fork())
			_exit(0);
		wait(NULL);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "plain", plain },     { "lose", lose },   { "crowd", crowd },
		{ "zombie", zombie },   { "cover", cover }, { "move", move },
		{ "jit", jit },         { "grow", grow },   { "move-onto", move_onto_plugin },
		{ "resize", resize },   { "probe", probe }, { "derail", derail },
		{ "prefork", prefork }, { "swap", swap },   { "call-back", call_back },
	};

	page = (size_t)getpagesize();
	argument = argc > 2 ? argv[2] : NULL;
	for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play();
			return 0;
		}
	}
	errx(2, "no such scene");
}
#endif
