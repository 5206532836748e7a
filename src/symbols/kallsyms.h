/* The kernel's list of its own symbols: /proc/kallsyms, or perf's copy of it. */
#pragma once

#include "symbols/symtab.h"

/* The symbols of @module, or of the kernel itself if that is NULL. Empty if it cannot be read. */
struct symtab *kallsyms_read(const char *path, const char *module);

/* Reads only as far as the kernel's symbol @name. 0 if it is absent, or addresses are hidden. */
uint64_t kallsyms_address(const char *path, const char *name);
