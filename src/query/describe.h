/* The words for things in the model, shared by the reports and the pictures. */
#pragma once

#include "model/model.h"

/* "r-xp". */
const char *describe_perms(unsigned perms);

/* The path for people: "anonymous" for //anon, and "no owner" for map 0. Not escaped. */
const char *describe_map_name(const struct model *model, map_id map);

/* The word that commands and JSON use, such as "replacement". */
const char *describe_fixup_key(enum fixup_kind kind);

/* The same, translated. */
const char *describe_fixup_kind(enum fixup_kind kind);

/* Appends "829.719605123". */
void describe_time(GString *out, uint64_t nanoseconds);

/* Appends "64.1 ms". */
void describe_duration(GString *out, uint64_t nanoseconds);

/* Appends "1.5 MiB". */
void describe_size(GString *out, uint64_t bytes);
