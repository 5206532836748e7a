#include "config.h"

#include "base/i18n.h"
#include "findings/chains.h"
#include "findings/owners.h"
#include "findings/sweep.h"

enum {
	HEAVY_LOSS_PERCENT = 5,
};

struct sweep {
	struct model *model;
	struct model *perf;
	struct survey *survey;
	struct chains *chains;
	struct owners *owners;
	struct tolls *tolls;
	event_id done;
	bool reads_all; /* some samples have frames or data addresses */
	bool losses_are_heavy;
	event_id heavy_loss; /* the latest: it puts the maps made before it in doubt */
	map_id *sound;       /* by owner: perf's owner of a sample that all was well with, or 0 */
};

/* A live capture reads the maps again after each loss, which settles the doubt. */
static bool has_heavy_losses(struct survey *survey)
{
	const struct model *model = survey_model(survey);

	return !is_written_by(model, PACKAGE) &&
	       survey_losses(survey).records >=
		       (uint64_t)model_totals(model)->events * HEAVY_LOSS_PERCENT / 100;
}

static struct strike strike_at(event_id event, const struct record *record, enum part part,
			       uint64_t address)
{
	return (struct strike){
		.event = event,
		.attr = record->attr->index,
		.part = part,
		.address = address,
	};
}

static void check_perf(const struct sweep *sweep, struct strike strike, map_id owner)
{
	const map_id theirs = model_event_map(sweep->perf, strike.event);

	if (same_owner(sweep->model, owner, sweep->perf, theirs))
		return;
	strike.kind = theirs ? FINDING_PERF_WRONG_FILE : FINDING_PERF_NO_OWNER;
	strike.map = owner;
	strike.culprit = theirs ? file_of(sweep->perf, theirs)->path : NULL;
	tolls_strike(sweep->tolls, &strike);
}

static void strike_gap(const struct sweep *sweep, struct strike strike, struct gap gap)
{
	strike.kind = gap.kind;
	strike.proof = gap.proof;
	tolls_strike(sweep->tolls, &strike);
}

static void check_owner(const struct sweep *sweep, struct strike strike, map_id owner)
{
	if (!owners_diagnose(sweep->owners, owner, &strike))
		return;
	/* Libraries for patterns and foreign calls generate a little code, and cannot name it. */
	if (strike.kind == FINDING_JIT_NO_SYMBOLS)
		strike.is_minor =
			!survey_traits(sweep->survey, model_map_group(sweep->model, owner))
				 ->runtimes;
	tolls_strike(sweep->tolls, &strike);
}

static void check_instruction(const struct sweep *sweep, event_id event,
			      const struct record *record)
{
	const struct location location = sample_instruction(sweep->model, event, record);
	const struct gap gap = gap_of_instruction(sweep->survey, event, record, &location);
	const struct strike strike = strike_at(event, record, PART_INSTRUCTION, location.address);

	/* perf pools the maps of all tasks that have no pid, and may be right by luck. */
	if (record->pid > 0)
		check_perf(sweep, strike, location.piece.map);
	if (gap.kind)
		strike_gap(sweep, strike, gap);
	else
		check_owner(sweep, strike, location.piece.map);
}

static void check_chain(const struct sweep *sweep, event_id event, const struct record *record)
{
	const struct walk *walk = chains_walk(sweep->chains, event, record);

	for (unsigned i = 0; i < walk->owner_count; i++)
		if (!owners_are_sound(sweep->owners, walk->owners[i]))
			check_owner(sweep, strike_at(event, record, PART_FRAME, 0),
				    walk->owners[i]);
	if (!walk->gap.kind)
		return;

	struct strike strike = strike_at(event, record, PART_FRAME, walk->address);

	if (walk->gap.kind == FINDING_BROKEN_UNWIND) {
		strike.map = walk->owners[walk->owner_count - 1];
		strike.culprit = file_of(sweep->model, strike.map)->path;
	}
	strike_gap(sweep, strike, walk->gap);
}

static void check_data(const struct sweep *sweep, event_id event, const struct record *record)
{
	const struct location location = sample_data(sweep->model, event, record);
	const struct gap gap = gap_of_data(sweep->survey, event, record, &location);

	/* The kernel's data is in no map however it is recorded. */
	if (gap.kind && gap.kind != FINDING_NO_KERNEL_MAP)
		strike_gap(sweep, strike_at(event, record, PART_DATA, location.address), gap);
}

/* Most samples are settled here, by the models' own tables. */
static bool instruction_is_sound(const struct sweep *sweep, event_id event)
{
	const map_id owner = model_event_map(sweep->model, event);
	const map_id theirs = model_event_map(sweep->perf, event);

	if (theirs && sweep->sound[owner] == theirs)
		return true;
	if (!map_is_code(sweep->model, owner) || !owners_are_sound(sweep->owners, owner) ||
	    !same_owner(sweep->model, owner, sweep->perf, theirs))
		return false;
	sweep->sound[owner] = theirs;
	return true;
}

static void check_sample(const struct sweep *sweep, event_id event)
{
	const struct recording *recording = model_recording(sweep->model);
	const bool is_sound = instruction_is_sound(sweep, event);
	const bool in_doubt = sweep->heavy_loss &&
			      model_map(sweep->model, model_event_map(sweep->model, event))->event <
				      sweep->heavy_loss;
	struct record record;

	if (is_sound && !sweep->reads_all && !in_doubt)
		return;
	recording_prefetch(recording, event + PREFETCH_EVENTS);
	recording_read(recording, event, &record);
	if (record.type != PERF_RECORD_SAMPLE)
		return;
	if (!is_sound && attr_samples(record.attr, PERF_SAMPLE_IP))
		check_instruction(sweep, event, &record);
	if (attr_samples(record.attr, PERF_SAMPLE_CALLCHAIN))
		check_chain(sweep, event, &record);
	if (record.sample.addr)
		check_data(sweep, event, &record);
	if (in_doubt && record.mode == MODE_USER)
		strike_gap(sweep, strike_at(event, &record, PART_DOUBT, 0),
			   (struct gap){ FINDING_LOST, sweep->heavy_loss });
}

struct sweep *sweep_new(struct survey *survey, struct model *perf, struct symbols *symbols,
			struct tolls *tolls)
{
	struct model *model = survey_model(survey);
	const struct sweep sweep = {
		.model = model,
		.perf = perf,
		.survey = survey,
		.chains = chains_new(survey, symbols),
		.owners = owners_new(model, symbols),
		.tolls = tolls,
		.sound = g_new0(map_id, (size_t)model_totals(model)->maps + 1),
		.reads_all = recording_samples(model_recording(model),
					       PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_ADDR),
		.losses_are_heavy = has_heavy_losses(survey),
	};

	return g_memdup2(&sweep, sizeof sweep);
}

void sweep_free(struct sweep *sweep)
{
	g_free(sweep->sound);
	owners_free(sweep->owners);
	chains_free(sweep->chains);
	g_free(sweep);
}

bool sweep_run(struct sweep *sweep, const struct progress *progress, GError **error)
{
	const struct model *model = sweep->model;
	const event_id last = MIN(model_totals(model)->events, model_totals(sweep->perf)->events);

	while (sweep->done < last) {
		const event_id event = ++sweep->done;
		const enum event_kind kind = model_event_kind(model, event);

		if (kind == EVENT_SAMPLE)
			check_sample(sweep, event);
		else if (kind == EVENT_MAP)
			owners_note_map(sweep->owners, model_event_map(model, event));
		else if (kind == EVENT_LOST && sweep->losses_are_heavy)
			sweep->heavy_loss = event;
		if (!progress_step(progress, N_("Checking samples"), event, last, error))
			return false;
	}
	return true;
}
