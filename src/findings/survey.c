#include "config.h"

#include <fnmatch.h>

#include "base/i18n.h"
#include "base/text.h"
#include "findings/survey.h"

enum {
	MISC_FILTERED_BY_BPF = 1 << 15,
	/* What a file is, besides enum runtime. */
	SIGN_LIBC = 1 << 6,
	SIGN_KNOWN = 1 << 7,
};

struct survey {
	struct model *model;
	event_id events; /* that it is of */
	map_id maps_seen;
	group_id groups_seen;
	struct traits *traits; /* by group */
	uint8_t *signs;        /* by file */
	bool *has_run;         /* by task */
	struct losses losses;
	bool knows_losses;
};

struct survey *survey_new(struct model *model)
{
	struct survey *survey = g_new0(struct survey, 1);

	survey->model = model;
	survey->events = model_totals(model)->events;
	survey->traits = g_new0(struct traits, (size_t)model_totals(model)->groups + 1);
	survey->signs = g_new0(uint8_t, (size_t)model_totals(model)->files + 1);
	for (unsigned i = 0; i < model_cuts(model)->len; i++) {
		const event_id cut = g_array_index(model_cuts(model), event_id, i);

		survey->traits[model_event_phase(model, cut)->group].cut = cut;
	}
	return survey;
}

void survey_free(struct survey *survey)
{
	if (!survey)
		return;
	g_free(survey->has_run);
	g_free(survey->signs);
	g_free(survey->traits);
	g_free(survey);
}

bool survey_is_current(const struct survey *survey)
{
	return survey->events == model_totals(survey->model)->events;
}

struct model *survey_model(const struct survey *survey)
{
	return survey->model;
}

bool survey_saw_task_run(struct survey *survey, task_id task)
{
	const struct model *model = survey->model;
	const struct model_totals *totals = model_totals(model);

	if (!survey->has_run) {
		survey->has_run = g_new0(bool, (size_t)totals->tasks + 1);
		for (event_id event = 1; event <= totals->events; event++) {
			const enum event_kind kind = model_event_kind(model, event);

			if (kind == EVENT_SAMPLE || kind == EVENT_EXIT || kind == EVENT_EXEC)
				survey->has_run[model_event_phase(model, event)->task] = true;
		}
	}
	return survey->has_run[task];
}

/* The kernel's own LOST_SAMPLES are timed, and count samples alone. */
static uint64_t closing_count(const struct recording *recording, event_id event)
{
	struct cursor bytes = recording_bytes(recording, event);
	const struct record_header header = record_parse_header(&bytes);
	struct record record;

	if (header.type != PERF_RECORD_LOST_SAMPLES || header.misc & MISC_FILTERED_BY_BPF)
		return 0;
	recording_read(recording, event, &record);
	return record.time || record.pid > 0 ? 0 : record.lost;
}

struct losses survey_losses(struct survey *survey)
{
	const struct model_totals *totals = model_totals(survey->model);
	const struct recording *recording = model_recording(survey->model);

	if (survey->knows_losses)
		return survey->losses;

	uint64_t left = recording_type_count(recording, PERF_RECORD_LOST_SAMPLES);
	uint64_t counted = 0;

	survey->knows_losses = true;
	survey->losses.records = totals->records_lost;
	for (event_id event = totals->events; event && left; event--) {
		const uint64_t count = model_event_kind(survey->model, event) == EVENT_OTHER
					       ? closing_count(recording, event)
					       : 0;

		left -= count > 0;
		counted += count;
		if (counted > survey->losses.records)
			survey->losses = (struct losses){ counted, event };
	}
	return survey->losses;
}

static unsigned recognise(const struct file *file)
{
	static const struct {
		const char *pattern;
		unsigned sign;
	} signs[] = {
		{ "libjvm.so*", RUNTIME_JVM },
		{ "node", RUNTIME_NODE },
		{ "nodejs", RUNTIME_NODE },
		{ "libnode.so*", RUNTIME_NODE },
		{ "libcoreclr.so*", RUNTIME_DOTNET },
		{ "python3*", RUNTIME_PYTHON },
		{ "libpython3*", RUNTIME_PYTHON },
		{ "jit-*.dump", RUNTIME_JITDUMP },
		{ "libc.so*", SIGN_LIBC },
		{ "libc-*.so*", SIGN_LIBC },
		{ "libpthread*", SIGN_LIBC },
		{ "ld-musl-*", SIGN_LIBC },
	};

	if (file->kind == FILE_JITTED)
		return RUNTIME_INJECTED;
	for (size_t i = 0; file->executable && i < G_N_ELEMENTS(signs); i++)
		if (!fnmatch(signs[i].pattern, text_basename(file->path), 0))
			return signs[i].sign;
	return 0;
}

static unsigned signs_of(const struct survey *survey, file_id file)
{
	if (!survey->signs[file])
		survey->signs[file] = SIGN_KNOWN | recognise(model_file(survey->model, file));
	return survey->signs[file];
}

bool survey_is_libc(struct survey *survey, map_id map)
{
	return signs_of(survey, model_map(survey->model, map)->file) & SIGN_LIBC;
}

static void add_map(const struct survey *survey, const struct map *map, struct traits *traits)
{
	const unsigned signs = signs_of(survey, map->file);

	traits->runtimes |= signs & ~(SIGN_KNOWN | SIGN_LIBC);
	traits->has_libc |= (signs & SIGN_LIBC) != 0;
	traits->has_snapshot |= map->cause == MAP_SNAPSHOT || map->cause == MAP_CLOSING;
	traits->has_data |= !(map->perms & PERM_EXEC) && map->cause == MAP_ANNOUNCED;
	if (!traits->first_code && map->perms & PERM_EXEC)
		traits->first_code = map->event;
	if (!(map->start >> 63))
		traits->highest = MAX(traits->highest, map->end);
}

static void settle_cut(const struct model *model, struct traits *traits,
		       const struct traits *inherited)
{
	struct record record;

	if (traits->cut && traits->has_snapshot) {
		recording_read(model_recording(model), traits->cut, &record);
		traits->cut_at = record.map.start + record.map.length;
	} else {
		traits->cut = inherited->cut;
		traits->cut_at = inherited->cut_at;
	}
}

/* The group that it was cloned from is older, and so has had its turn. */
static void inherit(const struct survey *survey, group_id id)
{
	const struct group *group = model_group(survey->model, id);
	const struct traits *inherited = group->origin == GROUP_CLONED
						 ? &survey->traits[group->source]
						 : &(const struct traits){ .root = id };
	struct traits *traits = &survey->traits[id];

	traits->root = inherited->root;
	traits->first_code = inherited->first_code ?: traits->first_code;
	traits->highest = MAX(traits->highest, inherited->highest);
	traits->runtimes |= inherited->runtimes;
	traits->has_snapshot |= inherited->has_snapshot;
	traits->has_data |= inherited->has_data;
	traits->has_libc |= inherited->has_libc;
	settle_cut(survey->model, traits, inherited);
}

bool survey_run(struct survey *survey, const struct progress *progress, GError **error)
{
	const struct model *model = survey->model;
	const struct model_totals *totals = model_totals(model);

	while (survey->maps_seen < totals->maps) {
		const map_id id = ++survey->maps_seen;
		const struct map *map = model_map(model, id);

		if (!map_is_hole(map))
			add_map(survey, map, &survey->traits[model_map_group(model, id)]);
		if (!progress_step(progress, N_("Checking maps and tasks"), id, totals->maps,
				   error))
			return false;
	}
	while (survey->groups_seen < totals->groups) {
		inherit(survey, ++survey->groups_seen);
		if (!progress_step(progress, N_("Checking maps and tasks"), survey->groups_seen,
				   totals->groups, error))
			return false;
	}
	survey->traits[0] = (struct traits){ 0 };
	return true;
}

const struct traits *survey_traits(const struct survey *survey, group_id group)
{
	return &survey->traits[group];
}
