#include "config.h"

#include "live/host.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "perfdata/buildids.h"

#define KERNEL_PATH "[kernel.kallsyms]"

enum {
	EARLY_SYMBOLS = 2000, /* _stext is among them; to read all of kallsyms takes 0.1 s */
	MODULE_NAME = 0,
	MODULE_SIZE = 1,
	MODULE_ADDRESS = 5,
};

static char *own_command_line(void)
{
	char *text;
	size_t size;

	if (!g_file_get_contents("/proc/self/cmdline", &text, &size, NULL))
		return NULL;
	for (size_t i = 0; i + 1 < size; i++)
		if (!text[i])
			text[i] = ' ';
	return text;
}

void host_describe(struct recording_info *info)
{
	struct utsname names;

	uname(&names);
	info->writer = g_strdup(PACKAGE_STRING);
	info->hostname = g_strdup(names.nodename);
	info->kernel_release = g_strdup(names.release);
	info->arch = g_strdup(names.machine);
	info->command_line = own_command_line();
	info->cpus = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);
	info->wall_clock_ns = clock_ns(CLOCK_REALTIME);
	info->event_clock_ns = event_clock_ns();

	const struct build_id kernel = build_id_of_notes("/sys/kernel/notes");

	if (kernel.size)
		g_hash_table_insert(info->build_ids, g_strdup(KERNEL_PATH),
				    g_memdup2(&kernel, sizeof kernel));
}

/* The first of the early lines of @path that ends in @suffix, or NULL. */
static char *find_line(const char *path, const char *suffix)
{
	FILE *file = fopen(path, "re");
	char line[512];
	char *found = NULL;

	if (!file)
		return NULL;
	for (unsigned i = 0; i < EARLY_SYMBOLS && !found && fgets(line, sizeof line, file); i++)
		if (g_str_has_suffix(line, suffix))
			found = g_strdup(line);
	fclose(file);
	return found;
}

/* 0 if it is hidden. */
static uint64_t kernel_text_size(void)
{
	g_autofree char *line = find_line("/proc/iomem", " : Kernel code\n");
	char *dash = NULL;
	const uint64_t first = line ? strtoull(line, &dash, 16) : 0;

	return first && *dash == '-' ? strtoull(dash + 1, NULL, 16) + 1 - first : 0;
}

static void announce(struct stream *stream, struct range range, uint64_t offset, const char *path)
{
	const struct proc_map map = {
		.range = range, .offset = offset, .protection = PROT_READ | PROT_EXEC, .path = path
	};

	stream_put_kernel_map(stream, &map);
}

/* Returns the lowest module address above @text. */
static uint64_t announce_modules(struct stream *stream, uint64_t text)
{
	g_autofree char *list = read_text_at(AT_FDCWD, "/proc/modules");
	g_auto(GStrv) lines = g_strsplit(list ? list : "", "\n", 0);
	uint64_t lowest = UINT64_MAX;

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 0);

		if (g_strv_length(fields) <= MODULE_ADDRESS)
			continue;

		const uint64_t start = strtoull(fields[MODULE_ADDRESS], NULL, 16);
		const uint64_t size = strtoull(fields[MODULE_SIZE], NULL, 10);
		g_autofree char *name = g_strdup_printf("[%s]", fields[MODULE_NAME]);

		if (start)
			announce(stream, (struct range){ start, start + size }, 0, name);
		if (start > text)
			lowest = MIN(lowest, start);
	}
	return lowest;
}

void host_announce_kernel(struct stream *stream)
{
	g_autofree char *line = find_line("/proc/kallsyms", " _stext\n");
	const uint64_t start = line ? strtoull(line, NULL, 16) : 0;

	/* An empty range stands for all of the kernel, as when perf may not see its addresses. */
	if (!start) {
		announce(stream, (struct range){ 0, 0 }, 0, KERNEL_PATH "_stext");
		return;
	}

	const uint64_t size = kernel_text_size();
	const uint64_t modules = announce_modules(stream, start);

	announce(stream, (struct range){ start, size ? start + size : modules }, start,
		 KERNEL_PATH "_stext");
}
