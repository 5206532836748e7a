/* The commands of -c and -x, in the order given, each with where it came from. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct script {
	GPtrArray *lines;  /* none is blank */
	GPtrArray *places; /* "FILE:LINE: ", or "" */
};

void script_init(struct script *script);
void script_clear(struct script *script);

/* @text may have several lines. */
void script_add_text(struct script *script, const char *text);

/* "-" is standard input. */
bool script_add_file(struct script *script, const char *path, GError **error);
