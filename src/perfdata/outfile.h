/* A file that is written under another name, with mode 0600, and takes its own without loss. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What becomes of a file that is already there. A link stands for the file that it leads to. */
enum existing_file {
	EXISTING_REFUSE,
	EXISTING_KEEP_AS_OLD, /* it is renamed to PATH.old */
	EXISTING_REPLACE,     /* for a file that holds the same events */
};

struct outfile {
	int fd;
	const char *name; /* as the user gave it; borrowed */
	char *path;
	char *temporary_path; /* NULL once committed */
	enum existing_file existing;
};

/* Refuses a @name that stands for anything but a regular file. Clear @file either way. */
bool outfile_open(struct outfile *file, const char *name, enum existing_file existing,
		  GError **error);

/* Fails before the disk is full. */
bool outfile_append(const struct outfile *file, const void *bytes, size_t size, GError **error);

bool outfile_overwrite_start(const struct outfile *file, const void *bytes, size_t size,
			     GError **error);

/* Gives the file its name. It stays open. */
bool outfile_commit(struct outfile *file, GError **error);

/* Whether it is open, and its name has since been taken from it. */
bool outfile_is_displaced(const struct outfile *file);

/* Closes the file, and removes it unless it was committed. It may be called again. */
void outfile_clear(struct outfile *file);
