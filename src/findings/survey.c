#include "config.h"

#include <fnmatch.h>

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
	struct traits *traits; /* by group; those with no root are still to be found */
	uint8_t *signs;        /* by file */
	bool *has_run;         /* by task */
	GHashTable *cut_of_group;
	struct losses losses;
	bool knows_losses;
};

struct survey *survey_new(struct model *model)
{
	struct survey *survey = g_new0(struct survey, 1);

	survey->model = model;
	survey->traits = g_new0(struct traits, (size_t)model_totals(model)->groups + 1);
	survey->signs = g_new0(uint8_t, (size_t)model_totals(model)->files + 1);
	survey->cut_of_group = g_hash_table_new(NULL, NULL);
	for (unsigned i = 0; i < model_cuts(model)->len; i++) {
		const event_id cut = g_array_index(model_cuts(model), event_id, i);

		g_hash_table_insert(survey->cut_of_group,
				    GUINT_TO_POINTER(model_event_phase(model, cut)->group),
				    GUINT_TO_POINTER(cut));
	}
	return survey;
}

void survey_free(struct survey *survey)
{
	if (!survey)
		return;
	g_hash_table_unref(survey->cut_of_group);
	g_free(survey->has_run);
	g_free(survey->signs);
	g_free(survey->traits);
	g_free(survey);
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

static void add_cut(struct survey *survey, group_id group, struct traits *traits)
{
	struct record record;
	const event_id cut = GPOINTER_TO_UINT(
		g_hash_table_lookup(survey->cut_of_group, GUINT_TO_POINTER(group)));

	if (!cut)
		return;
	recording_read(model_recording(survey->model), cut, &record);
	traits->cut = cut;
	traits->cut_at = record.map.start + record.map.length;
}

static group_id cloned_from(const struct model *model, group_id id)
{
	const struct group *group = model_group(model, id);

	return group->origin == GROUP_CLONED ? group->source : 0;
}

/* Those of the group that it was cloned from are known. */
static void find_traits(struct survey *survey, group_id group)
{
	const struct model *model = survey->model;
	struct traits traits = survey->traits[cloned_from(model, group)];
	const struct map *map;

	if (!traits.root)
		traits.root = group;
	for (map_id id = model_group(model, group)->first_map; id; id = map->next) {
		map = model_map(model, id);
		if (!map_is_hole(map))
			add_map(survey, map, &traits);
	}
	if (traits.has_snapshot)
		add_cut(survey, group, &traits);
	survey->traits[group] = traits;
}

const struct traits *survey_traits(struct survey *survey, group_id group)
{
	if (!group || survey->traits[group].root)
		return &survey->traits[group];

	g_autoptr(GArray) unknown = g_array_new(FALSE, FALSE, sizeof(group_id));

	for (group_id id = group; id && !survey->traits[id].root;
	     id = cloned_from(survey->model, id))
		g_array_append_val(unknown, id);
	for (unsigned i = unknown->len; i--;)
		find_traits(survey, g_array_index(unknown, group_id, i));
	return &survey->traits[group];
}
