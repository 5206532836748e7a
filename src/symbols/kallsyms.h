/*
 * The kernel's list of its own symbols: /proc/kallsyms, or perf's copy of it. The kernel takes tens
 * of milliseconds to print it, so it is read once, by a thread of its own. It lists the kernel's
 * symbols by address and then the modules', so only the part around an address need be parsed.
 */
#pragma once

#include "symbols/symtab.h"

struct kallsyms;

/* Starts reading. */
struct kallsyms *kallsyms_open(const char *path);
void kallsyms_free(struct kallsyms *kallsyms);

/*
 * Waits for the symbols of @module, or of the kernel itself if that is NULL. The table is empty if
 * they cannot be read, and lasts as long as @kallsyms.
 */
struct symtab *kallsyms_table(struct kallsyms *kallsyms, const char *module);

/* The same for those of the kernel's own that lie around @address, which may come sooner. */
struct symtab *kallsyms_table_at(struct kallsyms *kallsyms, uint64_t address);

/* Whether @module's symbols, or the kernel's own around @address, can be had without waiting. */
bool kallsyms_is_ready(struct kallsyms *kallsyms, const char *module, uint64_t address);

/* Reads only as far as the kernel's symbol @name. 0 if it is absent, or addresses are hidden. */
uint64_t kallsyms_address(const char *path, const char *name);

/* Whether a copy lists the kernel's symbols up to @address. Reads only its end. */
bool kallsyms_reaches(const char *path, uint64_t address);
