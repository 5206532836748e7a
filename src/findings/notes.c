#include "config.h"

#include "base/i18n.h"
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
	const GArray *cuts = model_cuts(model);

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
static uint32_t count_inherited(struct model *perf, group_id id)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	const event_id born = model_group(perf, id)->born;
	uint32_t count = 0;

	model_pieces(perf, id, model_totals(perf)->events, pieces);
	for (unsigned i = 0; i < pieces->len; i++)
		count += model_map(perf, g_array_index(pieces, struct piece, i).map)->event < born;
	return count;
}

static void note_wrong_clone(const struct notes *notes, group_id id)
{
	const struct model *model = survey_model(notes->survey);
	const struct group *group = model_group(notes->perf, id);

	if (group->inherited && group->born <= model_totals(model)->events &&
	    model_task(notes->perf, group->task)->birth == BIRTH_SYNTHESIZED)
		count_at(notes->tolls, FINDING_PERF_CLONED, group->born,
			 model_event_phase(model, group->born)->task,
			 count_inherited(notes->perf, id));
}

static void note_group(const struct notes *notes, group_id id)
{
	const struct model *model = survey_model(notes->survey);
	const struct group *group = model_group(model, id);
	struct model *perf = notes->perf;

	/* What perf has at a process's last exec includes all that it kept at the earlier ones. */
	if (group->origin == GROUP_EXEC && group->born <= model_totals(perf)->events &&
	    model_task_phase(model, group->task, UINT32_MAX)->group == id)
		count_at(notes->tolls, FINDING_PERF_LEFTOVERS, group->born, group->task,
			 model_piece_count(perf, model_event_phase(perf, group->born)->group,
					   group->born));
	if (group->origin == GROUP_CLONED && model_totals(model)->maps_cloned >= CHURN_CLONES)
		count_at(notes->tolls, FINDING_FORK_CHURN, group->born,
			 model_task(model, group->task)->parent, group->inherited);
	if (group->overlaps >= CHURN_FIXUPS)
		count_at(notes->tolls, FINDING_FIXUP_CHURN,
			 model_map(model, group->first_map)->event, group->task, group->overlaps);
}

static void note_reuse(const struct notes *notes, task_id id)
{
	const struct model *model = survey_model(notes->survey);
	const struct task *task = model_task(model, id);
	const struct task *earlier = model_task(model, task->earlier_life);
	/* A task that is born while perf reads /proc is both described and announced. */
	const bool is_same = earlier->birth < BIRTH_FORK && earlier->ended == task->born;

	if (task->earlier_life && task->birth >= BIRTH_FORK && !is_same)
		count_at(notes->tolls, FINDING_ID_REUSE, task->born, id, 1);
}

static bool has_struck_samples(const struct tolls *tolls, enum finding_kind kind)
{
	return tolls_get(tolls, kind) && tolls_get(tolls, kind)->samples;
}

/* Code that lost its name, though no sample has shown it yet. */
static void note_hidden_code(const struct notes *notes, map_id id)
{
	struct model *model = survey_model(notes->survey);
	const struct map *map = model_map(model, id);
	const enum finding_kind kind =
		map->fixup == FIXUP_BURIAL ? FINDING_JIT_BURIED : FINDING_COVERED_CODE;

	if (map->fixup < FIXUP_BURIAL || has_struck_samples(notes->tolls, kind))
		return;

	const struct strike strike = {
		.kind = kind,
		.event = map->event,
		.proof = map->event,
		.address = MAX(map->start, model_map(model, map->victim)->start),
		.culprit = file_of(model, map->victim)->path,
	};

	if (kind == FINDING_JIT_BURIED ||
	    (map->perms & PERM_EXEC && file_of(model, id)->kind == FILE_ANONYMOUS &&
	     file_of(model, map->victim)->kind == FILE_REGULAR &&
	     history_covered_code(model, id, strike.address).map))
		tolls_count(notes->tolls, &strike, model_event_phase(model, map->event)->task, 1);
}

bool notes_take(struct notes *notes, const struct progress *progress, GError **error)
{
	const struct model_totals *totals = model_totals(survey_model(notes->survey));
	const bool may_hide = totals->fixups[FIXUP_BURIAL] || totals->fixups[FIXUP_REPLACEMENT];
	const struct {
		void (*note)(const struct notes *notes, uint32_t id);
		uint32_t count;
	} passes[] = {
		{ note_hidden_code, may_hide ? totals->maps : 0 },
		{ note_wrong_clone, model_totals(notes->perf)->groups },
		{ note_group, totals->groups },
		{ note_reuse, totals->tasks },
	};

	for (; notes->pass < G_N_ELEMENTS(passes); notes->pass++, notes->done = 0) {
		while (notes->done < passes[notes->pass].count) {
			passes[notes->pass].note(notes, ++notes->done);
			if (!progress_step(progress, N_("Checking maps and tasks"), notes->done,
					   passes[notes->pass].count, error))
				return false;
		}
	}
	note_flaws(notes->survey, notes->tolls);
	return true;
}
