/* What a diagnosis needs to know of a recording and its groups. */
#pragma once

#include "base/progress.h"
#include "model/model.h"

enum runtime {
	RUNTIME_JVM = 1 << 0,
	RUNTIME_NODE = 1 << 1,
	RUNTIME_DOTNET = 1 << 2,
	RUNTIME_PYTHON = 1 << 3,
	RUNTIME_JITDUMP = 1 << 4,  /* any, that writes a file for perf inject --jit */
	RUNTIME_INJECTED = 1 << 5, /* which has been run */
};

/* Of a group and those that it was cloned from, over the whole recording. */
struct traits {
	group_id root;       /* the first of them, which began empty or with an exec */
	event_id first_code; /* 0 if no code was ever mapped */
	event_id cut;        /* the map record after which the recorder gave up on /proc, or 0 */
	uint64_t cut_at;     /* where that map ends */
	uint64_t highest;    /* the end of the highest user map */
	unsigned runtimes;   /* enum runtime */
	bool has_snapshot;
	bool has_data; /* a map that cannot run */
	bool has_libc; /* as a shared library */
};

static inline bool is_written_by(const struct model *model, const char *program)
{
	return g_str_has_prefix(recording_info(model_recording(model))->writer ?: "", program);
}

struct survey;

struct survey *survey_new(struct model *model);
void survey_free(struct survey *survey);

/* False once the model has advanced: it can then only be freed. */
bool survey_is_current(const struct survey *survey);

/* This comes before any question. False if cancelled; the next call goes on from there. */
bool survey_run(struct survey *survey, const struct progress *progress, GError **error);

struct model *survey_model(const struct survey *survey);
const struct traits *survey_traits(const struct survey *survey, group_id group);

/* Whether @map is of the C library, or of the part of it that starts threads. */
bool survey_is_libc(struct survey *survey, map_id map);

/* Whether the kernel wrote any record about @task. */
bool survey_saw_task_run(struct survey *survey, task_id task);

struct losses {
	uint64_t records;
	/* perf's closing count, if it tells of losses that no LOST record reported; else 0. */
	event_id unreported;
};

struct losses survey_losses(struct survey *survey);
