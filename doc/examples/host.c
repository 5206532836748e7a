/* host PLUGIN...: loads, runs and unloads each plugin in turn. */
#include <dlfcn.h>
#include <err.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *plugin = dlopen(argv[i], RTLD_NOW);
		void (*run)(void) = plugin ? (void (*)(void))dlsym(plugin, "run") : 0;

		if (!run)
			errx(1, "%s", dlerror());
		run();
		dlclose(plugin);
	}
	return 0;
}
