#include "config.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <string.h>

#include "symbols/contents.h"
#include "symbols/download.h"
#include "symbols/elf_symbols.h"
#include "symbols/symbols.h"

#define DEBUG_ROOT "/usr/lib/debug"

void library_init(struct library *library, const char *symfs, bool may_download)
{
	const char *cache = g_getenv("PERF_BUILDID_DIR");

	*library = (struct library){
		.shelf = shelf_new(),
		.symfs = symfs,
		.caches = g_ptr_array_new_with_free_func(g_free),
		.may_download = may_download,
	};
	if (symfs)
		g_ptr_array_add(library->caches, g_build_filename(symfs, ".debug", NULL));
	g_ptr_array_add(library->caches,
			cache ? g_strdup(cache)
			      : g_build_filename(g_get_home_dir(), ".debug", NULL));
}

void library_clear(struct library *library)
{
	g_clear_pointer(&library->downloader, downloader_free);
	g_ptr_array_unref(library->caches);
	shelf_free(library->shelf);
}

char *library_cache_path(const struct library *library, const struct build_id *id,
			 const char *recorded_path, const char *leaf)
{
	for (unsigned i = 0; id->size && i < library->caches->len; i++) {
		const char *root = library->caches->pdata[i];
		g_autofree char *entry =
			recorded_path
				? g_build_filename(root, recorded_path, build_id_text(id).hex, NULL)
				: build_id_path(root, id, "");
		g_autofree char *path = g_build_filename(entry, leaf, NULL);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&path);
		/* Before 2016 the entry was the file itself. */
		if (g_file_test(entry, G_FILE_TEST_IS_REGULAR) && strcmp(leaf, "debug") != 0)
			return g_steal_pointer(&entry);
	}
	return NULL;
}

bool library_saw_other_contents(const struct library *library, const struct binary *binary)
{
	const char *root = library->caches->pdata[library->caches->len - 1];
	g_autofree char *folder = g_build_filename(root, binary->path, NULL);
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	struct disk_status status;

	for (const char *id; entries && (id = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, id, "elf", NULL);

		if (!g_str_has_prefix(id, build_id_text(&binary->build_id).hex) &&
		    disk_stat(path, &status) && disk_same(&status, &binary->status))
			return true;
	}
	return false;
}

struct binary *library_open_matching(struct library *library, const char *path,
				     const struct build_id *id)
{
	struct binary *binary = path ? shelf_open(library->shelf, path) : NULL;

	return binary && build_id_matches(&binary->build_id, id) ? binary : NULL;
}

static struct binary *download(struct library *library, enum download_kind kind,
			       const struct build_id *id)
{
	if (!library->may_download)
		return NULL;
	if (!library->downloader)
		library->downloader = downloader_new(library->progress);

	g_autofree char *path = downloader_fetch(library->downloader, kind, id);
	struct binary *binary = library_open_matching(library, path, id);

	if (binary)
		binary->is_downloaded = true;
	return binary;
}

struct binary *library_download_program(struct library *library, const struct build_id *id)
{
	return download(library, DOWNLOAD_PROGRAM, id);
}

static struct binary *debug_file_under(struct library *library, const char *root,
				       const struct build_id *id)
{
	g_autofree char *directory = g_strconcat(root, DEBUG_ROOT, NULL);
	g_autofree char *path = build_id_path(directory, id, ".debug");

	return library_open_matching(library, path, id);
}

static struct binary *local_debug_file(struct library *library, const struct build_id *id)
{
	if (!id->size)
		return NULL;

	g_autofree char *cached = library_cache_path(library, id, NULL, "debug");
	struct binary *found =
		library->symfs ? debug_file_under(library, library->symfs, id) : NULL;

	return found ?: debug_file_under(library, "", id) ?: library_open_matching(library, cached, id);
}

struct binary *library_debug_file(struct library *library, const struct build_id *id)
{
	return local_debug_file(library, id) ?: download(library, DOWNLOAD_DEBUG_FILE, id);
}

static bool has_checksum(const struct binary *binary, uint32_t checksum)
{
	struct reading reading;
	size_t size;

	if (!binary_begin(binary, &reading))
		return false;

	const void *bytes = elf_rawfile(reading.elf, &size);
	const bool matches = bytes && lzma_crc32(bytes, size, 0) == checksum;

	reading_end(&reading);
	return matches;
}

struct debug_link {
	const struct binary *from;
	const char *name;
	uint32_t checksum;
};

/* Tries the places where GDB looks, for a program at @path under @root. */
static struct binary *follow_link(struct library *library, const struct debug_link *link,
				  const char *root, const char *path)
{
	static const char *const places[][2] = { { "", "" },
						 { "", "/.debug" },
						 { DEBUG_ROOT, "" } };
	g_autofree char *directory = g_path_get_dirname(path);

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		g_autofree char *place = g_strconcat(root, places[i][0], directory, places[i][1],
						     "/", link->name, NULL);
		struct binary *found = shelf_open(library->shelf, place);

		if (!found || disk_same(&found->status, &link->from->status))
			continue;
		if (link->from->build_id.size
			    ? build_id_matches(&found->build_id, &link->from->build_id)
			    : has_checksum(found, link->checksum))
			return found;
	}
	return NULL;
}

static struct binary *debug_file_of(struct library *library, struct binary *binary, Elf *elf,
				    const char *recorded_path)
{
	struct debug_link link = { .from = binary };

	if (binary->sought_debug_file)
		return binary->debug_file;
	link.name = dwelf_elf_gnu_debuglink(elf, &link.checksum);

	struct binary *found = local_debug_file(library, &binary->build_id);

	if (!found && link.name && library->symfs)
		found = follow_link(library, &link, library->symfs, recorded_path);
	if (!found && link.name)
		found = follow_link(library, &link, "", recorded_path);
	binary->sought_debug_file = true;
	binary->debug_file = found ?: download(library, DOWNLOAD_DEBUG_FILE, &binary->build_id);
	return binary->debug_file;
}

static bool add_symbols_of(struct symtab *table, const struct binary *binary)
{
	struct reading reading;

	if (!binary || !binary_begin(binary, &reading))
		return false;

	const bool found = elf_add_symbols(table, reading.elf, SHT_SYMTAB);

	reading_end(&reading);
	return found;
}

static void fill_table(struct library *library, struct binary *binary, Elf *elf,
		       const char *recorded_path)
{
	elf_add_plt(binary->table, elf);
	if (elf_add_symbols(binary->table, elf, SHT_SYMTAB))
		return;
	if (add_symbols_of(binary->table, debug_file_of(library, binary, elf, recorded_path))) {
		binary->table_source = binary->debug_file;
		return;
	}
	elf_add_mini_symbols(binary->table, elf);
	elf_add_symbols(binary->table, elf, SHT_DYNSYM);
}

struct symtab *contents_table(struct library *library, struct binary *binary,
			      const char *recorded_path)
{
	struct reading reading;

	if (binary->table)
		return binary->table;
	binary->table = symtab_new();
	binary->table_source = binary;
	if (binary_begin(binary, &reading)) {
		fill_table(library, binary, reading.elf, recorded_path);
		reading_end(&reading);
	}
	symtab_seal(binary->table);
	return binary->table;
}

/* The section holds a path, a NUL and a build-id. */
static struct binary *find_supplement(struct library *library, const struct binary *binary,
				      Elf *elf)
{
	GElf_Shdr header;
	const Elf_Data *link = elf_rawdata(section_named(elf, ".gnu_debugaltlink", &header), NULL);
	const char *name = link ? link->d_buf : NULL;
	const size_t length = name ? strnlen(name, link->d_size) + 1 : 0;

	if (!name || length >= link->d_size)
		return NULL;

	const struct build_id id = build_id_from(name + length, link->d_size - length);
	g_autofree char *real = realpath(binary->path, NULL);
	g_autofree char *directory = g_path_get_dirname(real ?: "/");
	g_autofree char *path = g_canonicalize_filename(name, directory);
	g_autofree char *moved = library->symfs ? g_strconcat(library->symfs, path, NULL) : NULL;

	return library_open_matching(library, moved, &id)  ?:
	       library_open_matching(library, path, &id) ?:
							   library_debug_file(library, &id);
}

static struct binary *supplement_of(struct library *library, const struct binary *binary)
{
	struct reading reading;

	if (!binary_begin(binary, &reading))
		return NULL;

	struct binary *supplement = find_supplement(library, binary, reading.elf);

	reading_end(&reading);
	return supplement;
}

struct lines *contents_lines(struct library *library, struct binary *binary,
			     const char *recorded_path)
{
	const struct binary *holder = binary;
	struct reading reading;
	GElf_Shdr header;

	if (binary->lines)
		return binary->lines;
	if (binary_begin(binary, &reading)) {
		if (!section_named(reading.elf, ".debug_info", &header) &&
		    !section_named(reading.elf, ".zdebug_info", &header))
			holder = debug_file_of(library, binary, reading.elf, recorded_path)
					 ?: binary;
		reading_end(&reading);
	}
	binary->lines = lines_new(holder, supplement_of(library, holder));
	return binary->lines;
}
