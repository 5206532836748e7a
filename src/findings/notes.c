#include "config.h"

#include "findings/notes.h"
#include "model/history.h"

enum {
	CHURN_CLONES = 10000,
	CHURN_FIXUPS = 1000, /* in one group */
};

static void count_at(struct tolls *tolls, enum finding_kind kind, event_id event, task_id task,
		     uint64_t count)
{
	const struct strike strike = { .kind = kind, .event = event, .proof = event };

	if (count)
		tolls_count(tolls, &strike, task, count);
}

static void note_flaws(struct survey *survey, struct tolls *tolls)
{
	const struct model *model = survey_model(survey);
	const struct recording *recording = model_recording(model);
	const event_id last = model_totals(model)->events;
	const struct losses losses = survey_losses(survey);
	const GArray *reports = model_losses(model);
	const GArray *cuts = survey_cuts(survey);

	if (!tolls_get(tolls, FINDING_LOST))
		count_at(tolls, FINDING_LOST,
			 reports->len ? g_array_index(reports, event_id, 0) : losses.unreported, 0,
			 losses.records);
	if (!recording_source(recording)->cut_short)
		count_at(tolls, FINDING_DAMAGED, last, 0, recording_warnings(recording)->len);
	else if (!tolls_get(tolls, FINDING_CUT_SHORT))
		count_at(tolls, FINDING_CUT_SHORT, last, 0, 1);
	if (tolls_get(tolls, FINDING_SNAPSHOT_CUT))
		return;
	for (unsigned i = 0; i < cuts->len; i++) {
		const event_id cut = g_array_index(cuts, event_id, i);

		count_at(tolls, FINDING_SNAPSHOT_CUT, cut, model_event_phase(model, cut)->task, 1);
	}
}

/* How many of the maps that the group was cloned with are left at the end. */
static uint32_t count_inherited(struct model *perf, group_id id, GArray *pieces)
{
	const event_id born = model_group(perf, id)->born;
	uint32_t count = 0;

	model_pieces(perf, id, model_totals(perf)->events, pieces);
	for (unsigned i = 0; i < pieces->len; i++)
		count += model_map(perf, g_array_index(pieces, struct piece, i).map)->event < born;
	return count;
}

static void note_wrong_clones(const struct model *model, struct model *perf, struct tolls *tolls)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	for (group_id id = 1; id <= model_totals(perf)->groups; id++) {
		const struct group *group = model_group(perf, id);

		if (group->inherited && group->born <= model_totals(model)->events &&
		    model_task(perf, group->task)->birth == BIRTH_SYNTHESIZED)
			count_at(tolls, FINDING_PERF_CLONED, group->born,
				 model_event_phase(model, group->born)->task,
				 count_inherited(perf, id, pieces));
	}
}

static uint64_t count_fixups(const struct model *model, const struct group *group)
{
	uint64_t count = 0;
	const struct map *map;

	/* A group's changes lie between its first and its last. */
	if (group->last_map - group->first_map < CHURN_FIXUPS / 2)
		return 0;
	for (map_id id = group->first_map; id; id = map->next) {
		map = model_map(model, id);
		count += map_is_hole(map) ? 0 : map->victims;
	}
	return count >= CHURN_FIXUPS ? count : 0;
}

static void note_group(const struct model *model, struct model *perf, const struct group *group,
		       struct tolls *tolls)
{
	/* What perf has at a process's last exec includes all that it kept at the earlier ones. */
	if (group->origin == GROUP_EXEC && group->born <= model_totals(perf)->events &&
	    model_group(model, model_task_phase(model, group->task, UINT32_MAX)->group) == group)
		count_at(tolls, FINDING_PERF_LEFTOVERS, group->born, group->task,
			 model_piece_count(perf, model_event_phase(perf, group->born)->group,
					   group->born));
	if (group->origin == GROUP_CLONED && model_totals(model)->maps_cloned >= CHURN_CLONES)
		count_at(tolls, FINDING_FORK_CHURN, group->born,
			 model_task(model, group->task)->parent, group->inherited);
	count_at(tolls, FINDING_FIXUP_CHURN, model_map(model, group->first_map)->event, group->task,
		 count_fixups(model, group));
}

static void note_reuse(const struct model *model, struct tolls *tolls)
{
	for (task_id id = 1; id <= model_totals(model)->tasks; id++) {
		const struct task *task = model_task(model, id);
		const struct task *earlier = model_task(model, task->earlier_life);
		/* A task that is born while perf reads /proc is both described and announced. */
		const bool is_same = earlier->birth < BIRTH_FORK && earlier->ended == task->born;

		if (task->earlier_life && task->birth >= BIRTH_FORK && !is_same)
			count_at(tolls, FINDING_ID_REUSE, task->born, id, 1);
	}
}

/* Code that lost its name, though no sample has shown it yet. */
static void note_hidden_code(struct model *model, struct tolls *tolls, enum finding_kind kind,
			     enum fixup_kind fixup)
{
	if (tolls_get(tolls, kind) || !model_totals(model)->fixups[fixup])
		return;
	for (map_id id = 1; id <= model_totals(model)->maps; id++) {
		const struct map *map = model_map(model, id);

		if (map->fixup != fixup)
			continue;

		const struct strike strike = {
			.kind = kind,
			.event = map->event,
			.proof = map->event,
			.address = MAX(map->start, model_map(model, map->victim)->start),
			.culprit = file_of(model, map->victim)->path,
		};

		if (fixup == FIXUP_BURIAL ||
		    (map->perms & PERM_EXEC && file_of(model, id)->kind == FILE_ANONYMOUS &&
		     file_of(model, map->victim)->kind == FILE_REGULAR &&
		     history_covered_code(model, id, strike.address).map))
			tolls_count(tolls, &strike, model_event_phase(model, map->event)->task, 1);
	}
}

void notes_take(struct survey *survey, struct model *perf, struct tolls *tolls)
{
	struct model *model = survey_model(survey);

	note_flaws(survey, tolls);
	note_hidden_code(model, tolls, FINDING_JIT_BURIED, FIXUP_BURIAL);
	note_hidden_code(model, tolls, FINDING_COVERED_CODE, FIXUP_REPLACEMENT);
	note_wrong_clones(model, perf, tolls);
	for (group_id id = 1; id <= model_totals(model)->groups; id++)
		note_group(model, perf, model_group(model, id), tolls);
	note_reuse(model, tolls);
}
