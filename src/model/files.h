/* The model's files: one for each path and identity that a map record names. */
#pragma once

#include "model/model.h"

GHashTable *files_new_set(void);

/* @kind is what the record's mode says, or FILE_REGULAR to go by the path. */
file_id files_intern(struct model *model, struct span path, const struct file_identity *identity,
		     enum file_kind kind);

/* The file that stands for contents that nobody knows. */
file_id files_unknown(struct model *model);

/* Whether @path names a dynamic loader, which execve maps for the program. */
bool files_is_loader(const char *path);
