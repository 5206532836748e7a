/* The files in which JIT runtimes name their code: a line "START SIZE NAME" for each function. */
#pragma once

#include "symbols/disk.h"
#include "symbols/scene.h"
#include "symbols/symbols.h"
#include "symbols/symtab.h"

struct perf_map {
	struct perf_map_status status;
	struct symtab *table; /* NULL unless it was read; a symbol's rank is its line */
	struct disk_status disk;
	int64_t looked; /* when, on the monotonic clock; 0 if it cannot change any more */
};

struct perf_maps;

struct perf_maps *perf_maps_new(const struct symbols_options *options, struct scene *scene);
void perf_maps_free(struct perf_maps *maps);

/* The file of @task's process. While the recording grows, it is read again now and then. */
const struct perf_map *perf_maps_get(struct perf_maps *maps, const struct model *model,
				     task_id task);

/*
 * The last line that holds @address, or NULL. Sets @ambiguous if a line with another name does too,
 * and adds those names to @others unless that is NULL.
 */
struct symbol *perf_maps_lookup(struct perf_maps *maps, const struct perf_map *file,
				uint64_t address, bool *ambiguous, GPtrArray *others);
