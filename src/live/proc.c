#include "config.h"

#include "live/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	PATH_SIZE = 64,
	/* Fields of /proc/PID/stat, counted from the one after the name. */
	STAT_PARENT = 1,
	STAT_FLAGS = 6,
	STAT_THREADS = 17,
	STAT_STARTED = 19,
	FLAG_EXITING = 4, /* set before the EXIT record is written, and kept by a zombie */
};

static int32_t parse_id(const char *text)
{
	return (int32_t)strtol(text, NULL, 10);
}

bool proc_is_ours(void)
{
	g_autofree char *self = g_file_read_link("/proc/self", NULL);

	return self && parse_id(self) == getpid();
}

static char *read_process_file(int32_t pid, const char *name)
{
	char path[PATH_SIZE];

	g_snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
	return read_text_at(AT_FDCWD, path);
}

int32_t proc_process_of(int32_t tid)
{
	static const char key[] = "\nTgid:";
	g_autofree char *status = read_process_file(tid, "status");
	const char *line = status ? strstr(status, key) : NULL;

	return line ? parse_id(line + strlen(key)) : 0;
}

static uint64_t ticks_to_clock(uint64_t ticks_since_boot)
{
	const uint64_t since_boot =
		ticks_since_boot * (NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
	const uint64_t now = event_clock_ns();
	const uint64_t age = clock_ns(CLOCK_BOOTTIME) - since_boot;

	return now - MIN(age, now);
}

bool proc_read_status(int32_t pid, struct proc_status *out)
{
	g_autofree char *text = read_process_file(pid, "stat");
	const char *name = text ? strchr(text, '(') : NULL;
	char *name_end = text ? strrchr(text, ')') : NULL;

	if (!name || !name_end || !name_end[1])
		return false;

	g_auto(GStrv) fields = g_strsplit(name_end + 2, " ", STAT_STARTED + 2);

	if (g_strv_length(fields) <= STAT_STARTED)
		return false;
	*out = (struct proc_status){
		.pid = pid,
		.parent = parse_id(fields[STAT_PARENT]),
		.started = ticks_to_clock(strtoull(fields[STAT_STARTED], NULL, 10)),
		.leader_ended = strtoul(fields[STAT_FLAGS], NULL, 10) & FLAG_EXITING,
	};
	out->ended = out->leader_ended && parse_id(fields[STAT_THREADS]) <= 1;
	*name_end = '\0';
	g_strlcpy(out->name, name + 1, sizeof out->name);
	return true;
}

static GArray *list_ids(const char *path)
{
	GArray *ids = g_array_new(false, false, sizeof(int32_t));
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

	for (const char *name; folder && (name = g_dir_read_name(folder));) {
		const int32_t id = parse_id(name);

		if (id > 0)
			g_array_append_val(ids, id);
	}
	return ids;
}

GArray *proc_list_processes(void)
{
	g_autoptr(GArray) pids = list_ids("/proc");
	GArray *processes = g_array_new(false, false, sizeof(struct proc_status));
	struct proc_status status;

	for (unsigned i = 0; i < pids->len; i++)
		if (proc_read_status(g_array_index(pids, int32_t, i), &status) && !status.ended)
			g_array_append_val(processes, status);
	return processes;
}

void proc_add_descendants(GHashTable *family, const GArray *processes, uint64_t since)
{
	/* Pids wrap around, so a child may be listed before its parent. */
	for (bool grew = true; grew;) {
		grew = false;
		for (unsigned i = 0; i < processes->len; i++) {
			const struct proc_status *process =
				&g_array_index(processes, struct proc_status, i);

			if (process->started >= since &&
			    g_hash_table_contains(family, GINT_TO_POINTER(process->parent)))
				grew |= g_hash_table_add(family, GINT_TO_POINTER(process->pid));
		}
	}
}

GArray *proc_list_tids(int32_t pid)
{
	char path[PATH_SIZE];

	g_snprintf(path, sizeof path, "/proc/%d/task", pid);
	return list_ids(path);
}

/* This is most of the time of an attach to many threads: a short path, and one read. */
static bool read_name(int tasks, struct proc_thread *thread)
{
	char path[PATH_SIZE];

	g_snprintf(path, sizeof path, "%d/comm", thread->tid);

	int fd = openat(tasks, path, O_RDONLY | O_CLOEXEC);
	const ssize_t size = fd < 0 ? 0 : read(fd, thread->name, sizeof thread->name);

	close_fd(&fd);
	if (size > 0)
		thread->name[size - 1] = '\0'; /* the newline */
	return size > 0;
}

GArray *proc_list_threads(int32_t pid)
{
	g_autoptr(GArray) tids = proc_list_tids(pid);
	g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
	GArray *threads = g_array_new(false, false, sizeof(struct proc_thread));
	int tasks = open(path, O_PATH | O_CLOEXEC);

	for (unsigned i = 0; tasks >= 0 && i < tids->len; i++) {
		struct proc_thread thread = { .tid = g_array_index(tids, int32_t, i) };

		if (read_name(tasks, &thread))
			g_array_append_val(threads, thread);
	}
	close_fd(&tasks);
	return threads;
}

/* /proc leaves anonymous memory unnamed or labels it, and escapes a newline. Edits in place. */
static const char *kernel_path(char *path)
{
	static const char newline[] = "\\012";

	if (!*path || g_str_has_prefix(path, "[anon:"))
		return "//anon";
	for (char *at = path; (at = strstr(at, newline));) {
		const char *rest = at + strlen(newline);

		*at++ = '\n';
		memmove(at, rest, strlen(rest) + 1);
	}
	return path;
}

/* Reads a number and steps over the one character that ends it. */
static uint64_t take_number(char **at, int base)
{
	const uint64_t number = strtoull(*at, at, base);

	*at += **at != '\0';
	return number;
}

static bool parse_map(char *line, struct proc_map *map)
{
	map->range.start = take_number(&line, 16);
	map->range.end = take_number(&line, 16);
	if (strcspn(line, " ") != strlen("rwxp"))
		return false;
	map->protection = (line[0] == 'r' ? PROT_READ : 0) | (line[1] == 'w' ? PROT_WRITE : 0) |
			  (line[2] == 'x' ? PROT_EXEC : 0);
	map->shared = line[3] == 's';
	line += strlen("rwxp");
	map->offset = take_number(&line, 16);
	map->major = (uint32_t)take_number(&line, 16);
	map->minor = (uint32_t)take_number(&line, 16);
	map->inode = take_number(&line, 10);
	map->path = kernel_path(line + strspn(line, " "));
	return true;
}

struct proc_maps proc_parse_maps(char *text)
{
	GArray *maps = g_array_new(false, false, sizeof(struct proc_map));
	uint64_t covered = 0;
	struct proc_map map;

	for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		if (!parse_map(line, &map) || map.range.end <= covered)
			continue;
		/* A map that grew between two reads of the file is listed again. */
		if (map.range.start < covered) {
			map.offset += map.inode ? covered - map.range.start : 0;
			map.range.start = covered;
		}
		covered = map.range.end;
		g_array_append_val(maps, map);
	}
	return (struct proc_maps){ .maps = maps, .text = text };
}

static int open_maps(int32_t pid, int32_t tid)
{
	char path[PATH_SIZE];

	g_snprintf(path, sizeof path, "/proc/%d/task/%d/maps", pid, tid);
	return open(path, O_RDONLY | O_CLOEXEC);
}

/* False sets errno; ESRCH also if the thread has no maps to show. */
static bool read_maps_through(int32_t pid, int32_t tid, unsigned timeout_ms, struct proc_maps *out)
{
	const uint64_t deadline =
		timeout_ms ? event_clock_ns() + timeout_ms * NS_PER_MS : UINT64_MAX;
	int fd = open_maps(pid, tid);

	if (fd < 0)
		return false;

	g_autoptr(GString) text = g_string_new(NULL);
	char chunk[16384];
	ssize_t size;

	/* Time is only up if there is more to read, and a map to say so. */
	while ((size = read(fd, chunk, sizeof chunk)) > 0 &&
	       (!text->len || event_clock_ns() < deadline))
		g_string_append_len(text, chunk, size);
	close_fd(&fd);
	if (size < 0 || !text->len) {
		errno = size < 0 ? errno : ESRCH;
		return false;
	}
	*out = proc_parse_maps(g_string_free(g_steal_pointer(&text), false));
	out->timed_out = size > 0;
	return true;
}

bool proc_read_maps(int32_t pid, unsigned timeout_ms, struct proc_maps *out)
{
	if (read_maps_through(pid, pid, timeout_ms, out))
		return true;

	int code = errno;
	g_autoptr(GArray) tids = proc_list_tids(pid);

	for (unsigned i = 0; i < tids->len; i++) {
		if (read_maps_through(pid, g_array_index(tids, int32_t, i), timeout_ms, out))
			return true;
		code = errno;
	}
	errno = code;
	return false;
}

bool proc_may_read_maps(int32_t pid)
{
	g_autoptr(GArray) tids = proc_list_tids(pid);

	errno = ESRCH;
	/* From the last, because anyone may open the empty file of a leader that has exited. */
	for (unsigned i = tids->len; i-- && (errno == ESRCH || errno == ENOENT);) {
		const int fd = open_maps(pid, g_array_index(tids, int32_t, i));

		if (fd >= 0)
			return !close(fd);
	}
	return false;
}

void proc_maps_clear(struct proc_maps *maps)
{
	g_clear_pointer(&maps->maps, g_array_unref);
	g_clear_pointer(&maps->text, g_free);
}
