/* Build-ids for a recording that is being saved, from what is on this machine. */
#pragma once

#include "perfdata/recording.h"

/* Keeps what fits, as perf does. */
struct build_id build_id_from(const void *bytes, size_t size);

/* From a file of bare ELF notes in /sys. Its size is 0 if there is none. */
struct build_id build_id_of_notes(const char *path);

/* Gathers the build-ids of a recording's programs and libraries. */
struct build_id_finder;

struct build_id_finder *build_id_finder_new(const struct recording *recording);
void build_id_finder_free(struct build_id_finder *finder);

/* Takes in a map record. Call it for each, in order. */
void build_id_finder_add(struct build_id_finder *finder, const struct record *record);

/*
 * A new table from path to struct build_id: those that were recorded, and those of the files on
 * disk that are the ones that were mapped, and have not changed since.
 */
GHashTable *build_id_finder_table(const struct build_id_finder *finder);
