#include "config.h"

#include "base/hash.h"
#include "model/files.h"
#include "model/groups.h"
#include "model/past.h"
#include "model/store.h"
#include "model/syscalls.h"

struct model *model_new(const struct recording *recording, enum rules_id rules)
{
	struct model *model = g_new0(struct model, 1);

	model->recording = recording;
	model->rules_id = rules;
	model->rules = *rules_get(rules);
	table_add(&model->facts, struct event_facts);
	table_add(&model->classes, event_class);
	table_add(&model->lives, struct life);
	table_add(&model->phases, struct phase);
	table_add(&model->spaces, struct space);
	table_add(&model->maps, struct map);
	table_add(&model->files, struct file)->path = "";
	table_add(&model->tallies, struct tally);
	table_add(&model->life_links, struct chain_link);
	table_add(&model->phase_links, struct chain_link);
	table_add(&model->images, struct chain_link);
	model->strings = g_string_chunk_new(4096);
	model->task_by_tid = g_hash_table_new(NULL, NULL);
	model->file_set = files_new_set();
	model->map_sources = g_hash_table_new(NULL, NULL);
	model->guest_groups = g_hash_table_new_full(hash_u64, g_int64_equal, g_free, NULL);
	model->losses = g_array_new(FALSE, FALSE, sizeof(event_id));
	model->cuts = g_array_new(FALSE, FALSE, sizeof(event_id));
	model->pool = node_pool_new();
	model->scratch = g_array_new(FALSE, FALSE, sizeof(struct piece));
	model->past = past_new();
	model->syscalls = syscalls_new();
	return model;
}

void model_free(struct model *model)
{
	if (!model)
		return;
	for (group_id group = 1; group <= model->totals.groups; group++)
		g_clear_pointer(&space_at(model, group)->checkpoints, g_array_unref);
	table_clear(&model->facts);
	table_clear(&model->classes);
	table_clear(&model->lives);
	table_clear(&model->phases);
	table_clear(&model->spaces);
	table_clear(&model->maps);
	table_clear(&model->files);
	table_clear(&model->tallies);
	table_clear(&model->life_links);
	table_clear(&model->phase_links);
	table_clear(&model->images);
	table_clear(&model->overlaps);
	table_clear(&model->strays);
	table_clear(&model->holders.newest);
	table_clear(&model->holders.older);
	g_string_chunk_free(model->strings);
	g_hash_table_unref(model->task_by_tid);
	g_hash_table_unref(model->file_set);
	g_hash_table_unref(model->map_sources);
	g_hash_table_unref(model->guest_groups);
	g_array_unref(model->losses);
	g_array_unref(model->cuts);
	g_array_unref(model->scratch);
	g_free(model->victims.pieces);
	past_free(model->past);
	syscalls_free(model->syscalls);
	node_pool_free(model->pool);
	g_free(model);
}

const struct recording *model_recording(const struct model *model)
{
	return model->recording;
}

enum rules_id model_rules(const struct model *model)
{
	return model->rules_id;
}

const struct model_totals *model_totals(const struct model *model)
{
	return &model->totals;
}

const struct task *model_task(const struct model *model, task_id task)
{
	return &life_at(model, task)->task;
}

const struct phase *model_phase(const struct model *model, phase_id phase)
{
	return phase_at(model, phase);
}

const struct group *model_group(const struct model *model, group_id group)
{
	return &space_at(model, group)->group;
}

const struct map *model_map(const struct model *model, map_id map)
{
	return map_at(model, map);
}

const struct file *model_file(const struct model *model, file_id file)
{
	return file_at(model, file);
}

enum event_kind model_event_kind(const struct model *model, event_id event)
{
	return *class_at(model, event) & CLASS_KIND_MASK;
}

enum fixup_kind model_event_fixup(const struct model *model, event_id event)
{
	return *class_at(model, event) >> CLASS_FIXUP_SHIFT;
}

const struct phase *model_event_phase(const struct model *model, event_id event)
{
	return phase_at(model, facts_at(model, event)->phase);
}

map_id model_event_map(const struct model *model, event_id event)
{
	return facts_at(model, event)->map;
}

const GArray *model_losses(const struct model *model)
{
	return model->losses;
}

const event_id *model_strays(const struct model *model, event_id event, uint32_t *count)
{
	const event_id *strays = model->strays.entries;

	*count = events_before(strays, model->strays.count, event);
	return strays;
}

const GArray *model_cuts(const struct model *model)
{
	return model->cuts;
}

bool model_attr_serves_replay(const struct model *model, unsigned attr)
{
	return syscalls_uses_attr(model->syscalls, attr);
}

task_id model_find_task(const struct model *model, int32_t tid)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(model->task_by_tid, GINT_TO_POINTER(tid)));
}

task_id model_find_task_at(const struct model *model, int32_t tid, event_id event)
{
	return chain_find(&model->life_links, model_find_task(model, tid), event);
}

const struct phase *model_task_phase(const struct model *model, task_id task, event_id event)
{
	return phase_at(
		model, chain_find(&model->phase_links, model_task(model, task)->last_phase, event));
}

group_id model_kernel_group(const struct model *model)
{
	return model->kernel_group;
}

group_id model_map_group(const struct model *model, map_id map)
{
	const event_id event = map_at(model, map)->event;
	const group_id group = model_event_phase(model, event)->group;
	struct record record;

	if (group || !event)
		return group;
	recording_read(model->recording, event, &record);
	return groups_for_mode(model, &record,
			       record.type == PERF_RECORD_KSYMBOL ? MODE_KERNEL : record.mode, 0);
}

map_id model_map_source(const struct model *model, map_id map)
{
	if (map_at(model, map)->cause != MAP_MOVED)
		return map;

	const map_id source =
		GPOINTER_TO_UINT(g_hash_table_lookup(model->map_sources, GUINT_TO_POINTER(map)));

	return source ? source : map;
}

task_id model_map_origin(const struct model *model, map_id map)
{
	return model_event_phase(model, map_at(model, model_map_source(model, map))->event)->task;
}

uint64_t model_piece_offset(const struct model *model, const struct piece *piece)
{
	const struct map *map = map_at(model, piece->map);

	return map->offset + (model->rules.shift_after_piece ? piece->start - map->start : 0);
}

const struct tally *model_tally(const struct model *model, uint32_t tally)
{
	return tally ? tally_at(model, tally) : NULL;
}

const struct tally *model_first_tally(const struct model *model, map_id map)
{
	return model_tally(model, map_at(model, map)->tally);
}

event_id model_peak(const struct model *model, group_id group)
{
	return space_at(model, group)->peak_event;
}
