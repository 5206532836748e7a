/* Source files, lines and inlined functions, from DWARF. */
#pragma once

#include "base/progress.h"
#include "symbols/binary.h"

/* @supplement is what dwz moved out of @binary, or NULL. Never fails: see lines_problem(). */
struct lines *lines_new(const struct binary *binary, const struct binary *supplement);
void lines_free(struct lines *lines);

/* Must succeed before what follows is used. False if cancelled, but the reading goes on. */
bool lines_wait(struct lines *lines, const struct progress *progress);

/* Translated: why debug information that is there cannot be used. Else NULL. */
const char *lines_problem(const struct lines *lines);

/* Appends to @frames, of struct source_frame, the innermost first. Text lasts with @lines. */
void lines_lookup(struct lines *lines, uint64_t address, GArray *frames);
