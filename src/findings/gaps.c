#include "config.h"

#include "findings/gaps.h"

#define NULL_REACH (UINT64_C(1) << 20)
#define USER_SPACE_END (UINT64_C(1) << 48) /* unless a program asks for more */

/* One address without an owner. */
struct suspect {
	struct survey *survey;
	struct model *model;
	event_id event;
	const struct record *record;
	const struct location *location;
	const struct traits *traits;
	const struct group *root;
};

static struct suspect suspect_of(struct survey *survey, event_id event, const struct record *record,
				 const struct location *location)
{
	struct model *model = survey_model(survey);
	const struct traits *traits = survey_traits(survey, location->group);

	return (struct suspect){
		survey, model, event, record, location, traits, model_group(model, traits->root),
	};
}

bool map_is_code(const struct model *model, map_id map)
{
	/* simpleperf gives JIT code no permissions, and adds frames that lie in bytecode. */
	return model_map(model, map)->perms & PERM_EXEC ||
	       (map && is_written_by(model, "simpleperf"));
}

static struct gap because(enum finding_kind kind)
{
	return (struct gap){ kind, 0 };
}

/* A LOST record follows its gap, and may follow samples that other CPUs took meanwhile. */
static event_id loss_since(const struct suspect *suspect, event_id since)
{
	const GArray *losses = model_losses(suspect->model);
	const unsigned low =
		events_before((const event_id *)losses->data, losses->len, suspect->event);

	if (low && g_array_index(losses, event_id, low - 1) > since)
		return g_array_index(losses, event_id, low - 1);
	return low < losses->len ? g_array_index(losses, event_id, low)
				 : survey_losses(suspect->survey).unreported;
}

static bool has_code(const struct suspect *suspect)
{
	return suspect->traits->first_code && suspect->traits->first_code < suspect->event;
}

static bool has_no_maps(const struct suspect *suspect)
{
	return suspect->root->origin == GROUP_EMPTY && !suspect->traits->has_snapshot &&
	       !has_code(suspect);
}

/* perf names a zombie leader as it names any task, and finds its list of maps empty. */
static bool has_zombie_leader(const struct suspect *suspect)
{
	const struct task *leader = model_task(suspect->model, suspect->root->task);
	const struct task *thread =
		model_task(suspect->model, model_event_phase(suspect->model, suspect->event)->task);

	return suspect->root->origin == GROUP_EMPTY && !suspect->traits->has_snapshot &&
	       thread->tid != leader->tid &&
	       model_phase(suspect->model, leader->last_phase)->comm &&
	       leader->born < recording_first_timed(model_recording(suspect->model)) &&
	       !survey_saw_task_run(suspect->survey, suspect->root->task);
}

/* The sample is of the exec that starts the command, or of perf's child just before it. */
static bool is_before_start(const struct suspect *suspect)
{
	const struct phase *phase = model_event_phase(suspect->model, suspect->event);

	return has_no_maps(suspect) &&
	       (phase->group != suspect->location->group || !g_strcmp0(phase->comm, "perf-exec"));
}

/* A perf event has an id for each CPU at least, and a CPU-wide one notes the CPU in its samples. */
static bool is_of_some_cpus(const struct recording *recording)
{
	unsigned ids = 0;

	for (unsigned i = 0; i < recording_attr_count(recording); i++) {
		if (!attr_samples(recording_attr(recording, i), PERF_SAMPLE_CPU))
			return false;
		ids = MAX(ids, recording_attr(recording, i)->ids->len);
	}
	return ids && ids < recording_info(recording)->cpus;
}

/* Reasons why a recording may lack any record at all. */
static struct gap missing_records(const struct suspect *suspect)
{
	const struct recording *recording = model_recording(suspect->model);
	const event_id loss =
		loss_since(suspect, suspect->root->origin == GROUP_EXEC ? suspect->root->born : 0);

	if (loss)
		return (struct gap){ FINDING_LOST, loss };
	if (suspect->record->attr->raw.write_backward)
		return because(FINDING_OVERWRITTEN);
	if (recording_source(recording)->cut_short)
		return because(FINDING_CUT_SHORT);
	return because(is_of_some_cpus(recording) ? FINDING_SOME_CPUS : FINDING_NONE);
}

/* Causes that leave out much of an address space, whatever is looked up in it. */
static struct gap wide_gap(const struct suspect *suspect)
{
	const struct traits *traits = suspect->traits;

	if (suspect->record->pid <= 0)
		return because(FINDING_OUTSIDE);
	if (is_before_start(suspect))
		return because(FINDING_BEFORE_START);
	if (traits->cut && suspect->location->address >= traits->cut_at)
		return (struct gap){ FINDING_SNAPSHOT_CUT, traits->cut };
	if (has_zombie_leader(suspect))
		return because(FINDING_LEADER_EXITED);
	return because(FINDING_NONE);
}

static bool is_unordered(const struct suspect *suspect)
{
	const struct attr *attr = suspect->record->attr;

	return suspect->traits->first_code &&
	       (!attr->raw.sample_id_all || !attr_samples(attr, PERF_SAMPLE_TIME));
}

static bool is_in_kernel(const struct suspect *suspect)
{
	const struct location *location = suspect->location;

	if (location->address > UINT32_MAX)
		return location->address >> 63;
	return locate_address(suspect->model, 0, suspect->event, location->address).piece.map;
}

static struct gap missing_code(const struct suspect *suspect)
{
	const struct gap gone = missing_records(suspect);

	if (gone.kind)
		return gone;
	if (is_unordered(suspect))
		return because(FINDING_UNORDERED);
	if (has_no_maps(suspect))
		return because(FINDING_NO_MAPS);
	if (suspect->traits->runtimes & RUNTIME_INJECTED)
		return because(FINDING_INJECT_DROPPED);
	if (suspect->root->origin == GROUP_EXEC && has_code(suspect) &&
	    !model_totals(suspect->model)->sees_remaps)
		return because(FINDING_REMAP);
	return because(FINDING_UNRECORDED);
}

static struct gap gap_of_machine(struct model *model, event_id event,
				 const struct location *location)
{
	if (location->piece.map)
		return because(FINDING_NONE);
	if (location->mode != MODE_KERNEL)
		return because(FINDING_OUTSIDE);

	const group_id own = model_event_phase(model, event)->group;

	return because(model_lookup(model, own, event, location->address).map
			       ? FINDING_SKID
			       : FINDING_NO_KERNEL_MAP);
}

struct gap gap_of_instruction(struct survey *survey, event_id event, const struct record *record,
			      const struct location *location)
{
	if (location->mode != MODE_USER)
		return gap_of_machine(survey_model(survey), event, location);
	if (map_is_code(survey_model(survey), location->piece.map))
		return because(FINDING_NONE);

	const struct suspect suspect = suspect_of(survey, event, record, location);

	if (!location->address || is_in_kernel(&suspect))
		return because(FINDING_SKID);
	/* The fault of a jump into data, with which gdb tests the kernel. */
	if (location->piece.map && record->sample.addr == location->address)
		return because(FINDING_STRAY_ACCESS);

	const struct gap wide = wide_gap(&suspect);

	return wide.kind ? wide : missing_code(&suspect);
}

struct gap gap_of_return(struct survey *survey, event_id event, const struct record *record,
			 const struct location *location, bool resumes)
{
	const struct suspect suspect = suspect_of(survey, event, record, location);
	struct gap gap = because(FINDING_NONE);

	if (!location->piece.map && !(location->address >> 63))
		gap = wide_gap(&suspect);
	if (!gap.kind && resumes)
		gap = missing_records(&suspect);
	return gap.kind ? gap : because(FINDING_BROKEN_UNWIND);
}

/* Null pointers, with an offset, and wild ones lie where no map is ever moved. */
static bool may_be_remapped(const struct suspect *suspect)
{
	const uint64_t address = suspect->location->address;

	return !model_totals(suspect->model)->sees_remaps && address >= NULL_REACH &&
	       address < USER_SPACE_END;
}

/* A 32-bit kernel keeps its data above every user map too. */
static bool is_kernel_data(const struct suspect *suspect)
{
	const struct record *record = suspect->record;

	return suspect->location->mode != MODE_USER ||
	       (record->mode == MODE_KERNEL && record->sample.ip <= UINT32_MAX &&
		suspect->location->address >= suspect->traits->highest);
}

struct gap gap_of_data(struct survey *survey, event_id event, const struct record *record,
		       const struct location *location)
{
	if (location->piece.map || !location->address)
		return because(FINDING_NONE);

	const struct suspect suspect = suspect_of(survey, event, record, location);

	if (is_kernel_data(&suspect))
		return because(FINDING_NO_KERNEL_MAP);
	if (!model_totals(suspect.model)->sees_data_maps && !suspect.traits->has_data)
		return because(FINDING_NO_DATA_MAPS);

	const struct gap wide = wide_gap(&suspect);
	const struct gap gone = missing_records(&suspect);

	if (wide.kind)
		return wide;
	if (has_no_maps(&suspect))
		return gone.kind ? gone : because(FINDING_NO_MAPS);
	if (suspect.traits->runtimes & RUNTIME_INJECTED)
		return because(FINDING_INJECT_DROPPED);
	/* mremap is so common that only an earlier loss is likelier. */
	if (gone.proof && gone.proof < event)
		return gone;
	if (may_be_remapped(&suspect))
		return because(FINDING_REMAP);
	return gone.kind ? gone : because(FINDING_STRAY_ACCESS);
}
