/* How long work tells the front end that it is alive, and learns that it should stop. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
	/* @what is translated; @total is 0 if unknown. Returns false to cancel. */
	bool (*report)(const char *what, uint64_t done, uint64_t total, void *data);
	void *data;
	/* In its place, if not NULL, for work that a waiting key must not put off. */
	bool (*wait)(const char *what, uint64_t done, uint64_t total, void *data);
};

/* Reports on such work. False if the user gives it up. */
static inline bool progress_wait(const struct progress *progress, const char *what, uint64_t done,
				 uint64_t total)
{
	return !progress || !progress->report ||
	       (progress->wait ?: progress->report)(what, done, total, progress->data);
}

/* Reports at once. False, with ERROR_CANCELLED, if the user cancelled. @progress may be NULL. */
bool progress_report(const struct progress *progress, const char *what, uint64_t done,
		     uint64_t total, GError **error);

/* The same for every turn of a tight loop; @what is translated only when it is shown. */
static inline bool progress_step(const struct progress *progress, const char *what, uint64_t done,
				 uint64_t total, GError **error)
{
	enum {
		STEPS_PER_REPORT = 4096
	};

	return done % STEPS_PER_REPORT ||
	       progress_report(progress, g_dgettext(NULL, what), done, total, error);
}
