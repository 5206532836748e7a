#include "config.h"

#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <readline/history.h>

#include "ui/browser/recall.h"

enum {
	LINES_KEPT = 1000,
};

static GPtrArray *typed;

static char *history_path(void)
{
	return g_build_filename(g_get_user_state_dir(), PACKAGE, "history", NULL);
}

static void load(void)
{
	g_autofree char *path = history_path();

	typed = g_ptr_array_new_with_free_func(g_free);
	history_truncate_file(path, LINES_KEPT);
	read_history(path);
	for (HIST_ENTRY **entry = history_list(); entry && *entry; entry++)
		g_ptr_array_add(typed, g_strdup((*entry)->line));
}

void recall_offer(const char *command)
{
	g_autofree char *prefix = g_strconcat(command, *command ? " " : "", NULL);

	if (!typed)
		load();
	/*
	 * Not rl_clear_history(): in readline 8.2 it can free an edited entry's undo list twice,
	 * and it leaves the first entry dangling. This way such a list is merely lost.
	 */
	clear_history();
	for (guint i = 0; i < typed->len; i++) {
		const char *line = typed->pdata[i];

		if (g_str_has_prefix(line, prefix))
			add_history(line + strlen(prefix));
	}
	using_history();
}

/* History is a convenience: where it cannot be written, it lasts for this run. */
void recall_add(const char *line)
{
	g_autofree char *path = history_path();
	g_autofree char *folder = g_path_get_dirname(path);

	if (typed->len && !strcmp(typed->pdata[typed->len - 1], line))
		return;
	g_ptr_array_add(typed, g_strdup(line));
	g_mkdir_with_parents(folder, 0700);

	const int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

	if (fd >= 0) {
		dprintf(fd, "%s\n", line);
		close(fd);
	}
}

void recall_clear(void)
{
	g_clear_pointer(&typed, g_ptr_array_unref);
	clear_history();
}
