/* Files on disk that may lend names: what each is, and where an ELF file's segments lie. */
#pragma once

#include <gelf.h>

#include "perfdata/buildids.h"
#include "symbols/disk.h"
#include "symbols/symtab.h"

struct lines;

struct segment {
	uint64_t offset;
	uint64_t address;
	uint64_t file_size;
	uint64_t memory_size;
	unsigned index;
	unsigned flags; /* PF_ bits */
};

/* No descriptor stays open: a recording can name more files than a process may hold. */
struct binary {
	char *path;
	GBytes *image; /* in place of a file, for our own vdso */
	struct disk_status status;
	bool has_generation;
	uint32_t generation;
	bool is_downloaded;
	bool is_elf;
	bool is_64_bit;
	unsigned type; /* an ET_ value */
	struct build_id build_id;
	GArray *segments; /* of struct segment */

	/* Filled in on first need; see contents.h. */
	bool sought_debug_file;
	struct binary *debug_file;
	struct symtab *table;
	const struct binary *table_source;
	struct lines *lines;
};

/* Owns every binary that was opened. A file that has changed since is a new binary. */
struct shelf;

struct shelf *shelf_new(void);
void shelf_free(struct shelf *shelf);

/* NULL, with errno set as by disk_open(), on failure. */
struct binary *shelf_open(struct shelf *shelf, const char *path);

/* The vdso of this process; NULL if it has none. */
struct binary *shelf_own_vdso(struct shelf *shelf);

/* An ELF file that is being read. */
struct reading {
	Elf *elf;
	int fd;
};

/* False if it is no ELF file, or no longer the file that was first opened. */
bool binary_begin(const struct binary *binary, struct reading *out);
void reading_end(struct reading *reading);

/* Whether the path still leads to the same contents. */
bool binary_is_intact(const struct binary *binary);

/* The segment that a map with permissions @perms shows at file offset @offset, or NULL. */
const struct segment *binary_segment_at(const struct binary *binary, uint64_t offset,
					unsigned perms);

/* The segment that holds ELF address @address, or NULL. */
const struct segment *binary_segment_of(const struct binary *binary, uint64_t address);

/* The first section with this name, or NULL. Fills in @header. */
Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header);

/* False if either is absent. Old versions of perf pad a short one with zeros. */
bool build_id_matches(const struct build_id *a, const struct build_id *b);

/* "@root/.build-id/ab/cdef@suffix", for the caller to free. */
char *build_id_path(const char *root, const struct build_id *id, const char *suffix);
