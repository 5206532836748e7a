/* Why the kernel said no, and what would allow it. Each sets @error from errno @code; all false. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Any perf event, even on our own process. */
bool refuse_events(GError **error, int code);

/* CPU-wide events. */
bool refuse_system(GError **error, int code);

/* Events on a process, or its files in /proc. */
bool refuse_process(GError **error, int code, int32_t pid);

/* The number in /proc/sys/kernel/@name; 0 if there is none. */
int64_t kernel_setting(const char *name);

/* Fails if open_process() cannot work here. */
bool check_process_descriptors(GError **error);
