/*
 * libdw's own searches need .debug_aranges, which clang omits, and miss functions inside Rust's
 * namespaces. So units, and the functions of each unit, are indexed here.
 */
#include "config.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/i18n.h"
#include "base/thread.h"
#include "symbols/lines.h"
#include "symbols/symbols.h"

enum {
	NESTING_MAX = 256,
	PROGRESS_US = 10000,
};

/* Entries by address. A symbol's rank is the index of its entry. */
struct die_index {
	struct symtab *ranges;
	GArray *dies; /* of Dwarf_Die */
};

struct debug_info {
	const struct binary *binary;
	struct reading reading;
	Dwarf *dwarf;
};

struct lines {
	GThread *thread; /* that has all the rest, until it has been waited for */
	GAsyncQueue *finished;
	struct debug_info main;
	struct debug_info supplement;
	const char *problem;
	struct die_index *units;
	GHashTable *functions; /* a unit's Dwarf_CU to its struct die_index */
	GStringChunk *strings;
};

static struct die_index *index_new(void)
{
	struct die_index *index = g_new(struct die_index, 1);

	index->ranges = symtab_new();
	index->dies = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
	return index;
}

static void index_free(void *data)
{
	struct die_index *index = data;

	symtab_free(index->ranges);
	g_array_unref(index->dies);
	g_free(index);
}

static void index_add(struct die_index *index, Dwarf_Die *die)
{
	Dwarf_Addr base;
	Dwarf_Addr start;
	Dwarf_Addr end;
	bool has_code = false;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		/* Linkers leave code that they discarded at address 0. */
		if (start)
			symtab_add(index->ranges, start, end, "", 0, index->dies->len);
		has_code = true;
	}
	if (has_code)
		g_array_append_val(index->dies, *die);
}

/* Where a linker kept one copy of an inline function, the first unit that claims it is the one. */
static Dwarf_Die *index_lookup(const struct die_index *index, uint64_t address)
{
	const struct symbol *found = symtab_lookup(index->ranges, address);

	if (!found)
		return NULL;
	for (const struct symbol *other = found;
	     (other = symtab_lookup_next(index->ranges, other, address)) &&
	     other->start == found->start;)
		found = other;
	return &g_array_index(index->dies, Dwarf_Die, symbol_given_rank(found));
}

static void debug_info_open(struct debug_info *info, const struct binary *binary)
{
	info->binary = binary;
	info->reading.fd = -1;
	if (binary)
		binary_begin(binary, &info->reading);
}

/* This inflates all compressed sections, which can take seconds. */
static bool debug_info_begin(struct debug_info *info)
{
	if (info->reading.elf)
		info->dwarf = dwarf_begin_elf(info->reading.elf, DWARF_C_READ, NULL);
	if (info->reading.fd >= 0) {
		elf_cntl(info->reading.elf, ELF_C_FDDONE);
		close(info->reading.fd);
		info->reading.fd = -1;
	}
	return info->dwarf;
}

static void debug_info_end(struct debug_info *info)
{
	dwarf_end(info->dwarf);
	reading_end(&info->reading);
}

static const char *why_unreadable(Elf *elf)
{
	enum {
		COMPRESSED_BY_ZSTD = 2
	};
	GElf_Shdr header;
	GElf_Chdr packing;
	Elf_Scn *section = elf ? section_named(elf, ".debug_info", &header) : NULL;

	if (!section)
		return NULL;
	if (gelf_getchdr(section, &packing) && packing.ch_type == COMPRESSED_BY_ZSTD)
		return _("The debug information is compressed with zstd, which this libdw cannot "
			 "read.");
	return _("The debug information is damaged.");
}

static void index_units(struct lines *lines)
{
	Dwarf_Die die;

	lines->units = index_new();
	for (Dwarf_CU *unit = NULL;
	     !dwarf_get_units(lines->main.dwarf, unit, &unit, NULL, NULL, &die, NULL);)
		if (die.addr)
			index_add(lines->units, &die);
	symtab_seal(lines->units->ranges);
	if (!lines->units->dies->len)
		lines->problem = why_unreadable(lines->main.reading.elf);
}

static void prepare(struct lines *lines)
{
	const char *name;
	const void *id;

	if (!debug_info_begin(&lines->main)) {
		lines->problem = why_unreadable(lines->main.reading.elf);
		return;
	}
	if (debug_info_begin(&lines->supplement)) {
		dwarf_setalt(lines->main.dwarf, lines->supplement.dwarf);
	} else if (dwelf_dwarf_gnu_debugaltlink(lines->main.dwarf, &name, &id) > 0) {
		/* Left to itself, libdw would open whatever lies at that name. */
		lines->problem = _("The debug information needs a dwz file that was not found.");
		return;
	}
	index_units(lines);
}

static void lines_clear(void *data)
{
	struct lines *lines = data;

	g_async_queue_unref(lines->finished);
	g_clear_pointer(&lines->units, index_free);
	g_hash_table_unref(lines->functions);
	g_string_chunk_free(lines->strings);
	debug_info_end(&lines->main);
	debug_info_end(&lines->supplement);
}

static void *prepare_in_background(void *data)
{
	struct lines *lines = data;

	prepare(lines);
	g_async_queue_push(lines->finished, lines);
	g_atomic_rc_box_release_full(lines, lines_clear);
	return NULL;
}

struct lines *lines_new(const struct binary *binary, const struct binary *supplement)
{
	struct lines *lines = g_atomic_rc_box_new0(struct lines);

	debug_info_open(&lines->main, binary);
	debug_info_open(&lines->supplement, supplement);
	lines->functions = g_hash_table_new_full(NULL, NULL, NULL, index_free);
	lines->strings = g_string_chunk_new(1024);
	lines->finished = g_async_queue_new();
	/* The thread may outlive @binary, and so an image that it keeps in memory. */
	if (binary->image)
		prepare(lines);
	else
		lines->thread = start_deaf_thread("lines", prepare_in_background,
						  g_atomic_rc_box_acquire(lines));
	return lines;
}

bool lines_wait(struct lines *lines, const struct progress *progress)
{
	while (lines->thread) {
		if (!progress_wait(progress, _("Reading debug information"), 0, 0))
			return false;
		if (g_async_queue_timeout_pop(lines->finished, PROGRESS_US))
			g_clear_pointer(&lines->thread, g_thread_join);
	}
	return true;
}

/* Quitting does not wait for a reading that nobody wants any more. */
void lines_free(struct lines *lines)
{
	if (!lines)
		return;
	g_clear_pointer(&lines->thread, g_thread_unref);
	g_atomic_rc_box_release_full(lines, lines_clear);
}

const char *lines_problem(const struct lines *lines)
{
	return lines->problem;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *out)
{
	Dwarf_Attribute attribute;

	return !dwarf_formudata(dwarf_attr(die, name, &attribute), out);
}

/* Whether opening @name, which is relative to @directory, could block. */
static bool is_irregular(const char *directory, const char *name)
{
	g_autofree char *path = g_canonicalize_filename(name, directory);
	struct disk_status status;
	const int fd = disk_open(path, &status);

	if (fd >= 0)
		close(fd);
	return fd < 0 && errno == EMEDIUMTYPE;
}

/* The entry that holds the unit's functions: under -gsplit-dwarf it is in a .dwo file. */
static Dwarf_Die full_unit(const struct lines *lines, Dwarf_Die *unit)
{
	const char *name = string_of(unit, DW_AT_dwo_name) ?: string_of(unit, DW_AT_GNU_dwo_name);
	Dwarf_Die split = { 0 };

	if (!name)
		return *unit;

	g_autofree char *path = g_canonicalize_filename(lines->main.binary->path, NULL);
	g_autofree char *beside = g_path_get_dirname(path);
	g_autofree char *built_in =
		g_canonicalize_filename(string_of(unit, DW_AT_comp_dir) ?: ".", beside);

	if (!is_irregular(beside, name) && !is_irregular(built_in, name))
		dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	return split.addr ? split : *unit;
}

/* Recurses no deeper than NESTING_MAX. */
static void index_functions(struct die_index *index, Dwarf_Die *parent, unsigned depth)
{
	Dwarf_Die die;

	if (depth > NESTING_MAX || dwarf_child(parent, &die))
		return;
	do {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			index_add(index, &die);
		index_functions(index, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static Dwarf_Die *find_function(struct lines *lines, Dwarf_Die *unit, uint64_t address)
{
	struct die_index *index = g_hash_table_lookup(lines->functions, unit->cu);

	if (!index) {
		Dwarf_Die full = full_unit(lines, unit);

		index = index_new();
		index_functions(index, &full, 0);
		symtab_seal(index->ranges);
		g_hash_table_insert(lines->functions, unit->cu, index);
	}
	return index_lookup(index, address);
}

/* Replaces @scope by the block or inlined call within it that holds @address. */
static bool enter_scope(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die die;

	if (dwarf_child(scope, &die))
		return false;
	do {
		if (dwarf_tag(&die) != DW_TAG_subprogram && dwarf_haspc(&die, address) > 0) {
			*scope = die;
			return true;
		}
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

static const char *function_name(struct lines *lines, Dwarf_Die *die)
{
	const char *linkage =
		string_of(die, DW_AT_linkage_name) ?: string_of(die, DW_AT_MIPS_linkage_name);
	const char *name = linkage ? symbol_demangle(linkage, lines->strings) : NULL;

	/* One that is not mangled is an assembler's name, such as glibc's __GI_ aliases. */
	if (name == linkage)
		name = string_of(die, DW_AT_name) ?: linkage;
	return name ? g_string_chunk_insert_const(lines->strings, name) : NULL;
}

static const char *source_path(struct lines *lines, Dwarf_Die *unit, const char *file)
{
	const char *directory = string_of(unit, DW_AT_comp_dir);

	if (!file)
		return NULL;

	const bool is_relative = directory && g_path_is_absolute(directory) && *file != '/';
	g_autofree char *path = is_relative ? g_build_filename(directory, file, NULL) : NULL;

	return g_string_chunk_insert_const(lines->strings, path ?: file);
}

static void place_call(struct lines *lines, Dwarf_Die *unit, Dwarf_Die *call,
		       struct source_frame *caller)
{
	Dwarf_Files *files;
	Dwarf_Word number;

	if (number_of(call, DW_AT_call_file, &number) && !dwarf_getsrcfiles(unit, &files, NULL))
		caller->file = source_path(lines, unit, dwarf_filesrc(files, number, NULL, NULL));
	if (number_of(call, DW_AT_call_line, &number))
		caller->line = (unsigned)number;
}

static void place_address(struct lines *lines, Dwarf_Die *unit, uint64_t address,
			  struct source_frame *frame)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, address);
	int line;

	if (row && !dwarf_lineno(row, &line)) {
		frame->file = source_path(lines, unit, dwarf_linesrc(row, NULL, NULL));
		frame->line = (unsigned)line;
	}
}

/* The files are mapped, so one that was rewritten meanwhile must not be touched again. */
static bool is_readable(const struct lines *lines)
{
	return lines->units && binary_is_intact(lines->main.binary) &&
	       (!lines->supplement.dwarf || binary_is_intact(lines->supplement.binary));
}

void lines_lookup(struct lines *lines, uint64_t address, GArray *frames)
{
	Dwarf_Die *unit = is_readable(lines) ? index_lookup(lines->units, address) : NULL;
	const Dwarf_Die *function = unit ? find_function(lines, unit, address) : NULL;
	const unsigned first = frames->len;
	struct source_frame frame = { 0 };

	if (!unit)
		return;
	if (function) {
		Dwarf_Die scope = *function;

		frame.function = function_name(lines, &scope);
		for (unsigned depth = 0; depth < NESTING_MAX && enter_scope(&scope, address);
		     depth++) {
			if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
				continue;
			place_call(lines, unit, &scope, &frame);
			g_array_insert_val(frames, first, frame);
			frame = (struct source_frame){ .function = function_name(lines, &scope) };
		}
	}
	place_address(lines, unit, address, &frame);
	if (frame.function || frame.file)
		g_array_insert_val(frames, first, frame);
}
