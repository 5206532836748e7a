/* The words for things in the model, shared by the reports and the pictures. */
#pragma once

#include "base/text.h"
#include "model/model.h"

/*
 * By enum fixup_kind, with "all" for none; and by enum event_kind, then "split". Both end in NULL.
 */
extern const char *const fixup_words[];
extern const char *const event_words[];

/* "r-xp". */
const char *describe_perms(unsigned perms);

/* The word that JSON uses, such as "guest-kernel". */
const char *describe_mode(enum cpu_mode mode);

/* The path for people: "anonymous" for //anon, and "no owner" for map 0. Not escaped. */
const char *describe_map_name(const struct model *model, map_id map);

/* The word that commands and JSON use, such as "replacement". */
const char *describe_fixup_key(enum fixup_kind kind);

/* The same, translated. */
const char *describe_fixup_kind(enum fixup_kind kind);

/* The word that commands and JSON use, such as "fork". */
const char *describe_event_key(enum event_kind kind);

/* "fork", "thread", "synthesized" or "unseen". */
const char *describe_birth_key(enum task_birth birth);

/* Appends the name of the map's file without its folders. */
void describe_map_briefly(GString *out, const struct model *model, map_id map);

/* Appends "17877 app", or "17877/17878 io" for a thread, escaped. */
void describe_task(GString *out, const struct model *model, task_id id, event_id event);

/* The same, for the caller to free. */
char *task_label(const struct model *model, task_id task, event_id event);

/* Appends "1204". */
void describe_number(GString *out, uint64_t number);

/* Appends "1,204", in every locale, so that it can be typed back. */
void describe_count(GString *out, uint64_t count);

/* Appends "829.719605123". */
void describe_time(GString *out, uint64_t nanoseconds);

/* Appends "64.1 ms". */
void describe_duration(GString *out, uint64_t nanoseconds);

/* Appends "1.5 MiB". */
void describe_size(GString *out, uint64_t bytes);
