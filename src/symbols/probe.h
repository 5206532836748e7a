/*
 * Asks the kernel what it would record, by mapping a file under a perf event of our own. Only so
 * can one read perf's clock, or the inode beneath an overlay. Where perf events are forbidden,
 * every question fails.
 */
#pragma once

#include "perfdata/record.h"

struct probe *probe_new(void);
void probe_free(struct probe *probe);

/* The inode and generation that a map of the regular file at @path would be recorded with. */
bool probe_identity(struct probe *probe, const char *path, struct file_identity *out);

/* The present time on the clock that perf uses unless told otherwise. */
bool probe_clock(struct probe *probe, uint64_t *now);
