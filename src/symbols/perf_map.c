#include "config.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/i18n.h"
#include "symbols/perf_map.h"

enum {
	OVERLAPS_MAX = 64, /* lines compared for one address */
	LOOK_INTERVAL = G_USEC_PER_SEC,
};

#define DATE_SLACK (2 * NANOSECONDS)

struct perf_maps {
	const struct symbols_options *options;
	struct scene *scene;
	GHashTable
		*files; /* the event at which a process was born, and its pid, to struct perf_map */
	GPtrArray *tables; /* also those that were read again: their names are still in use */
	GStringChunk *strings;
};

/* Gives FILE, or NULL if @text is not PID=FILE. */
static const char *parse_option(const char *text, int32_t *pid)
{
	const char *equals = strchr(text, '=');
	g_autofree char *number = equals ? g_strndup(text, (size_t)(equals - text)) : NULL;
	guint64 value;

	if (!equals || !equals[1] ||
	    !g_ascii_string_to_unsigned(g_strstrip(number), 10, 0, INT32_MAX, &value, NULL))
		return NULL;
	*pid = (int32_t)value;
	return equals + 1;
}

bool symbols_check_perf_map_option(const char *text, GError **error)
{
	int32_t pid;

	return parse_option(text, &pid) ||
	       fail(error, ERROR_USAGE, _("--perf-map takes PID=FILE, not \"%s\"."), text);
}

struct perf_maps *perf_maps_new(const struct symbols_options *options, struct scene *scene)
{
	struct perf_maps *maps = g_new(struct perf_maps, 1);

	maps->options = options;
	maps->scene = scene;
	maps->files = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
	maps->tables = g_ptr_array_new_with_free_func((GDestroyNotify)symtab_free);
	maps->strings = g_string_chunk_new(1024);
	return maps;
}

void perf_maps_free(struct perf_maps *maps)
{
	g_hash_table_unref(maps->files);
	g_ptr_array_unref(maps->tables);
	g_string_chunk_free(maps->strings);
	g_free(maps);
}

/* A hex number, with or without 0x, and the blanks after it. */
static bool parse_number(char **at, uint64_t *out)
{
	if (!g_ascii_isxdigit(**at))
		return false;
	*out = g_ascii_strtoull(*at, at, 16);

	const size_t blanks = strspn(*at, " \t");

	*at += blanks;
	return blanks;
}

static void parse_line(struct perf_map *file, char *line)
{
	char *at = g_strstrip(line);
	uint64_t start;
	uint64_t size;

	if (!*at)
		return;
	if (parse_number(&at, &start) && parse_number(&at, &size) && size <= UINT64_MAX - start)
		symtab_add(file->table, start, start + size, at, strlen(at),
			   (uint32_t)file->status.entries++);
	else
		file->status.bad_lines++;
}

/* An editor may have saved the file with a byte order mark. */
static void decode(GString *text)
{
	if (g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff")) {
		g_autofree char *plain = g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16",
						   NULL, NULL, NULL);

		if (plain)
			g_string_assign(text, plain);
	}
	if (g_str_has_prefix(text->str, "\xef\xbb\xbf"))
		g_string_erase(text, 0, 3);
}

static void parse(struct perf_maps *maps, struct perf_map *file, GString *text)
{
	file->table = symtab_new();
	g_ptr_array_add(maps->tables, file->table);
	decode(text);
	for (size_t at = 0; at < text->len;) {
		char *line = text->str + at;
		const size_t length = strcspn(line, "\r\n");

		line[length] = '\0';
		parse_line(file, line);
		at += length + 1;
	}
	symtab_seal(file->table);
}

static const char *given_path(const struct perf_maps *maps, int32_t pid)
{
	const GPtrArray *given = maps->options->perf_maps;

	for (unsigned i = given ? given->len : 0; i--;) {
		int32_t named;
		const char *path = parse_option(given->pdata[i], &named);

		if (path && named == pid)
			return path;
	}
	return NULL;
}

/* The event at which the process's last program began; 0 if that was before the recording. */
static event_id program_start(const struct model *model, const struct task *process)
{
	const struct group *group =
		model_group(model, model_phase(model, process->last_phase)->group);

	if (group->origin == GROUP_EXEC)
		return group->born;
	return process->birth == BIRTH_FORK ? process->born : 0;
}

/* Runtimes never remove these files, so /tmp holds those of earlier processes with this pid. */
static bool is_stale(const struct perf_maps *maps, const struct model *model,
		     const struct task *process, const struct disk_status *status)
{
	const struct task *latest = model_task(model, model_find_task(model, process->pid));
	const event_id start = program_start(model, process);

	if (scene_place(maps->scene) != MADE_HERE)
		return scene_place(maps->scene) == MADE_ELSEWHERE;
	if (process->ended && latest->born > process->ended &&
	    scene_is_after(maps->scene, status->modified, latest->born))
		return true;
	return start && !scene_is_after(maps->scene, status->modified + DATE_SLACK, start);
}

static void read_file(struct perf_maps *maps, const struct model *model, const struct task *process,
		      struct perf_map *file)
{
	g_autofree char *usual = g_strdup_printf("/tmp/perf-%d.map", process->pid);
	g_autofree char *moved = g_build_filename(maps->options->symfs ?: "", usual, NULL);
	const char *path = given_path(maps, process->pid);
	struct disk_status status;

	if (!path)
		path = maps->options->symfs && disk_stat(moved, &status) ? moved : usual;
	if (file->table && disk_stat(path, &status) && disk_same(&status, &file->disk))
		return;
	*file = (struct perf_map){ .status.path =
					   g_string_chunk_insert_const(maps->strings, path) };

	g_autoptr(GString) text = disk_read(path, &file->disk);

	if (!text)
		file->status.state = errno == ENOENT ? PERF_MAP_MISSING : PERF_MAP_UNREADABLE;
	else if (path == usual && is_stale(maps, model, process, &file->disk))
		file->status.state = PERF_MAP_STALE;
	else
		parse(maps, file, text);
}

const struct perf_map *perf_maps_get(struct perf_maps *maps, const struct model *model,
				     task_id task)
{
	const task_id leader = model_task(model, task)->leader;
	const struct task *process = model_task(model, leader ?: task);
	const uint64_t key = (uint64_t)process->born << 32 | (uint32_t)process->pid;
	struct perf_map *file = g_hash_table_lookup(maps->files, &key);
	const bool is_growing = !recording_is_complete(model_recording(model));

	if (!file) {
		file = g_new0(struct perf_map, 1);
		g_hash_table_insert(maps->files, g_memdup2(&key, sizeof(key)), file);
	} else if (!file->looked ||
		   (is_growing && g_get_monotonic_time() - file->looked < LOOK_INTERVAL)) {
		return file;
	}
	read_file(maps, model, process, file);
	file->looked = is_growing ? g_get_monotonic_time() : 0;
	return file;
}

/* Lines with one name are one symbol, so they share its text. */
static const char *text_of(struct perf_maps *maps, struct symbol *line)
{
	if (!line->text)
		line->text = g_string_chunk_insert_const(maps->strings,
							 symbol_demangle(line->raw, maps->strings));
	return line->text;
}

struct symbol *perf_maps_lookup(struct perf_maps *maps, const struct perf_map *file,
				uint64_t address, bool *ambiguous, GPtrArray *others)
{
	struct symbol *holders[OVERLAPS_MAX];
	struct symbol *last = NULL;
	unsigned count = 0;

	for (struct symbol *line = file->table ? symtab_lookup(file->table, address) : NULL;
	     line && count < OVERLAPS_MAX; line = symtab_lookup_next(file->table, line, address)) {
		if (!last || line->rank > last->rank)
			last = line;
		holders[count++] = line;
	}
	*ambiguous = false;
	for (unsigned i = 0; i < count; i++) {
		const char *text = text_of(maps, holders[i]);

		if (text == text_of(maps, last))
			continue;
		*ambiguous = true;
		if (others && !g_ptr_array_find(others, text, NULL))
			g_ptr_array_add(others, (char *)text);
	}
	return last;
}
