/* A recording being explored: its models, and where the user stands in it. */
#pragma once

#include "base/progress.h"
#include "model/model.h"
#include "query/touches.h"

struct filter;
struct findings;
struct survey;
struct symbols;
struct symbols_options;

/* The user's place. The browser saves and restores it to go back. */
struct place {
	event_id cursor; /* 0 only while there are no events */
	task_id task;    /* the selected one; 0 to follow the event at the cursor */
};

struct session;

/* Takes over @recording. @options must outlive the session. */
struct session *session_new(struct recording *recording, enum rules_id rules,
			    const struct symbols_options *options);
void session_free(struct session *session);

/* All long work reports here. */
void session_set_progress(struct session *session, struct progress progress);
const struct progress *session_progress(const struct session *session);

/*
 * Say what will be asked for, so that another core can work on it while the recording loads: the
 * model under other rules (the first that are named), or the names of samples.
 */
void session_expect_rules(struct session *session, enum rules_id rules);
void session_expect_names(struct session *session);

/*
 * Takes in a millisecond or two of what has arrived, without waiting; the cursor stays. False if
 * nothing had: then poll recording_wakeup_fd(), unless the recording is complete.
 */
bool session_advance(struct session *session);

/* Takes in the whole input, and puts the cursor on the last event. */
bool session_load(struct session *session, GError **error);

struct recording *session_recording(const struct session *session);

/* Under the current rules. Its totals say how many events can be explored. */
struct model *session_model(const struct session *session);

/* Under any rules: built on first need, and kept. NULL if cancelled. */
struct model *session_model_under(struct session *session, enum rules_id rules, GError **error);

/* Keeps the cursor, and selects the same thread. Task, group and map numbers all change. */
bool session_set_rules(struct session *session, enum rules_id rules, GError **error);

struct symbols *session_symbols(struct session *session);

/* Built on first need, and again when there are more events. NULL if cancelled. */
const struct touches *session_touches(struct session *session, GError **error);
struct survey *session_survey(struct session *session, GError **error);
const struct findings *session_findings(struct session *session, GError **error);

struct place session_place(const struct session *session);

/* The cursor is kept within the events. */
void session_move(struct session *session, struct place place);

/* The selected task or, if none is, the task of the nearest event that has one. */
task_id session_task(const struct session *session);

/* That task's group at the cursor. */
group_id session_group(const struct session *session);

/* The event at which to look at that group: the cursor or, if the task has left it, its end. */
event_id session_moment(const struct session *session);

/* The same for any task. */
event_id task_moment(const struct model *model, task_id id, event_id cursor);

/* The same thread under other rules, where it may have other lives; 0 if they do not know it. */
task_id task_counterpart(const struct model *from, task_id task, const struct model *to,
			 event_id cursor);

/*
 * Moves print nothing, but may leave a remark, such as what they passed over. The taker frees it.
 */
void session_remark(struct session *session, char *remark);
char *session_take_remark(struct session *session);

/*
 * The events, or only the samples, that pass the filter: a new reference to an array of event_id,
 * which later calls may extend. NULL if cancelled.
 */
GArray *session_select(struct session *session, bool samples_only, GError **error);

/* NULL if there is none. Setting takes it over. */
const struct filter *session_filter(const struct session *session);
void session_set_filter(struct session *session, struct filter *filter);

/* False if no address is watched. */
bool session_watch(const struct session *session, uint64_t *address);
void session_set_watch(struct session *session, bool watching, uint64_t address);
