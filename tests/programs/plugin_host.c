/*
 * plugin_host PLUGIN... [mremap]: runs the main() of each plugin in turn, and unloads it. Then it
 * may move a page of anonymous code to where the last one's code was, and run that.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static __attribute__((noinline, no_stack_protector)) void original(void)
{
	for (volatile int turn = 0; turn < 20000000; turn++)
		;
}

static int run_moved(char *code, uintptr_t place)
{
	const size_t size = (size_t)getpagesize();

	memcpy(code, (void *)original, 256);
	code = mremap(code, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
		      (void *)(place / size * size));
	if (code == MAP_FAILED)
		return 1;
	__builtin___clear_cache(code, code + size);
	((void (*)(void))code)();
	return 0;
}

int main(int argc, char **argv)
{
	char *code = mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);
	int (*run)(int, char **) = NULL;

	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "mremap"))
			return run_moved(code, (uintptr_t)run);

		void *plugin = dlopen(argv[i], RTLD_NOW);

		run = plugin ? dlsym(plugin, "main") : NULL;
		if (!run || run(1, argv))
			return 1;
		dlclose(plugin);
	}
	return 0;
}
