#include "config.h"

#include "perfdata/buildids.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define NS_PER_SECOND INT64_C(1000000000)

enum {
	NOTE_ALIGNMENT = 4,
};

/* The first map of a path. */
struct sighting {
	struct file_identity identity;
	uint64_t time;
	bool has_namesake; /* another file was mapped by the same path */
};

struct build_id_finder {
	const struct recording *recording;
	GHashTable *sightings; /* by path */
	GString *path;
};

struct build_id build_id_from(const void *bytes, size_t size)
{
	struct build_id id = { .size = (uint8_t)MIN(size, BUILD_ID_MAX) };

	memcpy(id.bytes, bytes, id.size);
	return id;
}

static struct cursor take_note_part(struct cursor *notes, uint32_t size)
{
	const struct cursor part = cursor_take(notes, size);

	cursor_skip(notes, -size % NOTE_ALIGNMENT);
	return part;
}

struct build_id build_id_of_notes(const char *path)
{
	g_autofree char *bytes = NULL;
	size_t size = 0;

	if (!g_file_get_contents(path, &bytes, &size, NULL))
		return (struct build_id){ 0 };
	for (struct cursor notes = cursor_over(bytes, size, false); cursor_left(&notes);) {
		Elf32_Nhdr note;

		cursor_copy(&notes, &note, sizeof note);

		const struct cursor name = take_note_part(&notes, note.n_namesz);
		const struct cursor value = take_note_part(&notes, note.n_descsz);

		if (note.n_type == NT_GNU_BUILD_ID && cursor_left(&name) == sizeof ELF_NOTE_GNU &&
		    !memcmp(name.at, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU))
			return build_id_from(value.at, cursor_left(&value));
	}
	return (struct build_id){ 0 };
}

struct build_id_finder *build_id_finder_new(const struct recording *recording)
{
	struct build_id_finder *finder = g_new(struct build_id_finder, 1);

	finder->recording = recording;
	finder->sightings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	finder->path = g_string_new(NULL);
	return finder;
}

void build_id_finder_free(struct build_id_finder *finder)
{
	g_hash_table_unref(finder->sightings);
	g_string_free(finder->path, true);
	g_free(finder);
}

void build_id_finder_add(struct build_id_finder *finder, const struct record *record)
{
	const struct map_record *map = &record->map;

	if (record->mode != MODE_USER || !(map->perms & PERM_EXEC) || !map->identity.inode)
		return;
	g_string_append_len(g_string_truncate(finder->path, 0), map->path.text,
			    (gssize)map->path.length);

	struct sighting *first = g_hash_table_lookup(finder->sightings, finder->path->str);
	const struct sighting sighting = { .identity = map->identity, .time = record->time };

	if (first)
		first->has_namesake |= first->identity.inode != map->identity.inode;
	else
		g_hash_table_insert(finder->sightings, g_strdup(finder->path->str),
				    g_memdup2(&sighting, sizeof sighting));
}

static int64_t nanoseconds(struct timespec time)
{
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* When the event of @time happened, on the wall clock. Without clock data, the end dates it. */
static int64_t date_of(const struct recording *recording, uint64_t time)
{
	const struct recording_info *info = recording_info(recording);
	const int64_t saved = nanoseconds(recording_source(recording)->saved);

	if (info->wall_clock_ns)
		return (int64_t)(info->wall_clock_ns + (time ? time - info->event_clock_ns : 0));

	const uint64_t end = recording_clock(recording, recording_count(recording));
	const uint64_t start = recording_clock(recording, recording_first_timed(recording));

	return (int64_t)((uint64_t)(saved ? saved : g_get_real_time() * 1000) -
			 (end - MAX(time, start)));
}

static bool is_the_mapped_file(const struct recording *recording, const struct stat *status,
			       const struct sighting *sighting)
{
	const struct file_identity *mapped = &sighting->identity;
	/* btrfs and overlayfs tell stat() of other devices than they tell a map. */
	const bool same_device =
		!major(status->st_dev) || status->st_dev == makedev(mapped->major, mapped->minor);

	return S_ISREG(status->st_mode) && same_device && status->st_ino == mapped->inode &&
	       nanoseconds(status->st_ctim) <= date_of(recording, sighting->time);
}

static struct build_id read_build_id(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct build_id id = { 0 };
	const void *bytes;

	if (fd < 0)
		return id;
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	const ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;

	if (size > 0)
		id = build_id_from(bytes, (size_t)size);
	elf_end(elf);
	close(fd);
	return id;
}

static void add_entry(void *path, void *id, void *table)
{
	if (((const struct build_id *)id)->size)
		g_hash_table_replace(table, g_strdup(path), g_memdup2(id, sizeof(struct build_id)));
}

static void add_from_disk(const struct build_id_finder *finder, GHashTable *table)
{
	GHashTableIter each;
	char *path;
	const struct sighting *sighting;
	struct stat status;

	g_hash_table_iter_init(&each, finder->sightings);
	while (g_hash_table_iter_next(&each, (void **)&path, (void **)&sighting)) {
		if (sighting->has_namesake || stat(path, &status) ||
		    !is_the_mapped_file(finder->recording, &status, sighting))
			continue;

		struct build_id id = read_build_id(path);

		add_entry(path, &id, table);
	}
}

GHashTable *build_id_finder_table(const struct build_id_finder *finder)
{
	const struct recording_info *info = recording_info(finder->recording);
	GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	if (!g_strcmp0(info->hostname, g_get_host_name()))
		add_from_disk(finder, table);
	g_hash_table_foreach(info->build_ids, add_entry, table);
	return table;
}
