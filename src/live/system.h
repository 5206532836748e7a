/* Small services of the operating system that the parts of a capture share. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND UINT64_C(1000000000)

enum {
	CAPTURE_CLOCK = CLOCK_MONOTONIC,
	TASK_NAME_SIZE = 16,
};

size_t page_size(void);

uint64_t clock_ns(clockid_t clock);

/* The time that the kernel would give a record now, which no time namespace shifts. */
uint64_t event_clock_ns(void);

/* On that clock; never, if @duration_ns is 0. */
uint64_t deadline_after(uint64_t duration_ns);

/* Returns *@fd, and sets it to -1. */
int steal_fd(int *fd);

/* Closes *@fd unless it is -1, and sets it to -1. Keeps errno. */
void close_fd(int *fd);

/* The contents of a file of /proc or /sys, relative to @folder; NULL sets errno. */
char *read_text_at(int folder, const char *path);

/* A descriptor that polls readable once process @pid has ended; -1 sets errno. */
int open_process(int32_t pid);

/* Raises the soft limit on open files to the hard one, and returns it. */
uint64_t raise_file_limit(void);

/* Undoes that, in a child that is about to exec. */
void restore_file_limit(void);

/* Closes @fds, of int, and leaves the wait for the kernel to a short-lived child process. */
void close_in_background(const GArray *fds);
