/* What a struct symbols keeps, for the files that implement symbols.h. */
#pragma once

#include "base/table.h"
#include "symbols/judge.h"
#include "symbols/perf_map.h"

/* What is known under one model's numbers. */
struct ledger {
	const struct model *model;
	bool is_final;         /* made when the recording was complete */
	struct table of_maps;  /* struct lender *, by map_id */
	struct table of_files; /* the latest struct lender, by file_id */
	GHashTable *namesakes; /* a path to an array of file_id */
	file_id files_listed;
};

struct symbols {
	const struct symbols_options *options;
	struct library library;
	struct scene scene;
	struct perf_maps *perf_maps;
	GStringChunk *strings;
	GPtrArray *lenders;
	GHashTable *kallsyms; /* by path */
	bool expects_kernel;
	bool in_haste;
	bool left_names_out;
	struct ledger ledgers[RULES_COUNT];
};

/* Judges the map's file on first need. */
struct lender *symbols_lender(struct symbols *symbols, const struct model *model, map_id map);

/* Its symbols, read on first need; NULL if it has no ELF or kallsyms file. */
struct symtab *symbols_table(struct symbols *symbols, struct lender *lender);

/* The same, or the part of it that names @value. */
struct symtab *symbols_table_at(struct symbols *symbols, struct lender *lender, uint64_t value);

struct inquiry symbols_inquiry(struct symbols *symbols, const struct model *model, map_id map);

/* The perf map file of the process that first mapped @map. */
const struct perf_map *symbols_perf_map_of(struct symbols *symbols, const struct model *model,
					   map_id map);

static inline bool file_is_kernel_code(const struct file *file)
{
	return file->kind == FILE_KERNEL || file->kind == FILE_MODULE;
}
