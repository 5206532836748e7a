#include "config.h"

#include "query/reports/ownership.h"
#include "query/reports/profile.h"

enum {
	VIEWS_MAX = 16,
	STRAYS_MAX =
		50000, /* samples with no owner that are read in search of one at the address */
};

bool map_has_file_offset(const struct model *model, map_id map)
{
	const enum file_kind kind = file_of(model, map)->kind;

	return map && (kind == FILE_REGULAR || kind == FILE_JITTED || kind == FILE_SPECIAL);
}

bool ownership_is_last_announced(const struct ownership *ownership)
{
	const struct model_totals *totals = model_totals(ownership->model);
	const map_id owner = ownership->location.piece.map;

	return owner && model_map_origin(ownership->model, owner) &&
	       !(totals->sees_unmaps && totals->sees_remaps);
}

static void find_forks(struct ownership *ownership)
{
	const struct model *model = ownership->model;
	const group_id first = model_map_group(model, ownership->location.piece.map);

	for (group_id group = ownership->location.group;
	     group != first && model_group(model, group)->origin == GROUP_CLONED;
	     group = model_group(model, group)->source)
		g_array_append_val(ownership->forks, group);
}

static void find_covered(struct ownership *ownership)
{
	const struct location *location = &ownership->location;
	const struct resolution *resolution = &ownership->resolution;
	g_autoptr(GArray) fixups = g_array_new(FALSE, FALSE, sizeof(struct fixup));

	ownership->is_remapped_text =
		resolution->name.map != location->piece.map && resolution->sum.has_file_offset;
	model_fixups(ownership->model, location->piece.map, fixups);
	for (unsigned i = 0; i < fixups->len; i++) {
		const struct fixup *fixup = &g_array_index(fixups, struct fixup, i);

		if (fixup->victim.start <= location->address &&
		    location->address < fixup->victim.end)
			ownership->covered = *fixup;
	}
	/* The text was covered by writable memory first, and that was then made executable. */
	if (ownership->is_remapped_text && ownership->covered.victim.map != resolution->name.map)
		ownership->covered = (struct fixup){
			.victim = history_covered_code(ownership->model, location->piece.map,
						       location->address),
			.kind = FIXUP_REPLACEMENT,
		};
	if (ownership->covered.victim.map)
		ownership->covered_offset = piece_file_offset(
			ownership->model, &ownership->covered.victim, location->address);
}

static GArray *list_pieces(const struct ownership *ownership)
{
	GArray *pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	if (ownership->location.group)
		model_pieces(ownership->model, ownership->location.group, ownership->cursor,
			     pieces);
	return pieces;
}

static void find_views(struct ownership *ownership)
{
	const struct model *model = ownership->model;
	const struct piece *own = &ownership->location.piece;
	const uint64_t offset = piece_file_offset(model, own, ownership->location.address);
	g_autoptr(GArray) pieces = list_pieces(ownership);

	for (unsigned i = 0; i < pieces->len && ownership->views->len < VIEWS_MAX; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);
		const struct map *map = model_map(model, piece->map);
		const uint64_t within = offset - model_piece_offset(model, piece);
		const struct file_view view = { piece->start + within, map->perms };

		if (map->file == model_map(model, own->map)->file && piece->start != own->start &&
		    within < piece->end - piece->start)
			g_array_append_val(ownership->views, view);
	}
}

static void gather_owned(struct ownership *ownership)
{
	struct model *model = ownership->model;
	const map_id map = ownership->location.piece.map;
	const struct judgement *judgement =
		symbols_judge_map(ownership->symbols, model, ownership->resolution.name.map);

	if (judgement->verdict != VERDICT_NOT_ON_DISK)
		ownership->judgement = judgement;
	ownership->samples = profile_map_samples(model, map);
	find_forks(ownership);
	find_covered(ownership);
	if (model_map(model, map)->perms & PERM_SHARED && map_has_file_offset(model, map))
		find_views(ownership);
}

/* Why the latest sample that had this address, and no owner for it, had none. */
static struct gap gap_of_latest_sample(const struct ownership *ownership, struct survey *survey)
{
	struct model *model = ownership->model;
	const struct location *asked = &ownership->location;
	const event_id born = model_group(model, asked->group)->born;
	struct record sample;
	unsigned strays = 0;

	for (event_id event = ownership->cursor; event > born && strays < STRAYS_MAX; event--) {
		const bool is_cursor = event == ownership->cursor;

		if (model_event_kind(model, event) != EVENT_SAMPLE ||
		    (!is_cursor && model_event_map(model, event)) ||
		    model_event_phase(model, event)->group != asked->group)
			continue;
		recording_read(model_recording(model), event, &sample);
		strays++;
		if (sample.sample.ip == asked->address) {
			const struct location code = sample_instruction(model, event, &sample);

			return gap_of_instruction(survey, event, &sample, &code);
		}
		if (sample.sample.addr == asked->address) {
			const struct location data = sample_data(model, event, &sample);

			return gap_of_data(survey, event, &sample, &data);
		}
	}
	return (struct gap){ 0 };
}

static struct gap find_gap(const struct ownership *ownership)
{
	struct survey *survey = survey_new(ownership->model);
	const struct traits *traits = survey_traits(survey, ownership->location.group);
	const struct gap gap = traits->cut && ownership->location.address >= traits->cut_at
				       ? (struct gap){ FINDING_SNAPSHOT_CUT, traits->cut }
				       : gap_of_latest_sample(ownership, survey);

	survey_free(survey);
	return gap;
}

/*
 * An address is often pasted without its process. The most sampled owner is likely the one meant.
 */
static map_id find_elsewhere(const struct model *model, uint64_t address)
{
	const map_id count = model_totals(model)->maps;
	uint64_t most_samples = 0;
	map_id found = 0;

	for (map_id id = 1; id <= count; id++) {
		const struct map *map = model_map(model, id);

		if (address < map->start || address >= map->end || map_is_hole(map) ||
		    !model_map_origin(model, id))
			continue;

		const uint64_t samples = profile_map_samples(model, id);

		if (samples >= most_samples) {
			most_samples = samples;
			found = id;
		}
	}
	return found;
}

static void gather_unowned(struct ownership *ownership)
{
	const uint64_t address = ownership->location.address;
	g_autoptr(GArray) tenures = g_array_new(FALSE, FALSE, sizeof(struct tenure));
	g_autoptr(GArray) pieces = list_pieces(ownership);

	if (!ownership->location.group)
		return;
	ownership->gap = find_gap(ownership);
	history_of_address(ownership->model, ownership->location.group, address, tenures);
	if (!tenures->len && !ownership->gap.kind)
		ownership->elsewhere = find_elsewhere(ownership->model, address);
	for (unsigned i = 0; i < tenures->len && !ownership->later; i++) {
		const struct tenure *tenure = &g_array_index(tenures, struct tenure, i);

		if (model_map(ownership->model, tenure->map)->event > ownership->cursor)
			ownership->later = tenure->map;
		else if (tenure->until)
			ownership->previous = *tenure;
	}
	for (unsigned i = 0; i < pieces->len && !ownership->above.map; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);

		*(piece->start < address ? &ownership->below : &ownership->above) = *piece;
	}
}

/* A loss is reported after its gap, so one that follows the cursor at once counts too. */
static event_id find_loss(const struct ownership *ownership)
{
	const GArray *losses = model_losses(ownership->model);
	const map_id known = ownership->location.piece.map ?: ownership->previous.map;
	const event_id since = model_map(ownership->model, known)->event;

	for (unsigned i = 0; i < losses->len; i++) {
		const event_id loss = g_array_index(losses, event_id, i);

		if (loss > since)
			return loss - 1 <= ownership->cursor ? loss : 0;
	}
	return 0;
}

/* perf renames executable memory that has no file. */
static char *path_for_perf(const struct model *model, map_id id)
{
	const struct map *map = model_map(model, id);
	const struct file *file = model_file(model, map->file);

	if (id && file->kind == FILE_ANONYMOUS && map->perms & PERM_EXEC)
		return g_strdup_printf("/tmp/perf-%d.map",
				       model_task(model, model_map_origin(model, id))->pid);
	return id ? g_strdup(file->path) : NULL;
}

static void ask_perf(struct ownership *ownership, struct model *perf, task_id selected)
{
	const struct model *model = ownership->model;
	const struct location *ours = &ownership->location;
	const event_id moment = ownership->cursor;
	const task_id task = task_counterpart(model, selected, perf, moment);
	const struct location theirs = locate_address(
		perf, model_task_phase(perf, task, moment)->group, moment, ours->address);
	const char *path = ours->piece.map ? file_of(model, ours->piece.map)->path : NULL;

	ownership->perf_path = path_for_perf(perf, theirs.piece.map);
	ownership->perf_has_offset = map_has_file_offset(perf, theirs.piece.map);
	if (ownership->perf_has_offset)
		ownership->perf_offset = piece_file_offset(perf, &theirs.piece, ours->address);
	ownership->perf_differs =
		g_strcmp0(path, ownership->perf_path) != 0 ||
		(ownership->perf_has_offset &&
		 ownership->perf_offset != piece_file_offset(model, &ours->piece, ours->address));
}

bool ownership_gather(struct session *session, uint64_t address, struct ownership *out,
		      GError **error)
{
	struct model *perf = session_model_under(session, RULES_PERF, error);
	const struct touches *touches = perf ? session_touches(session, error) : NULL;

	*out = (struct ownership){
		.model = session_model(session),
		.symbols = session_symbols(session),
		.cursor = session_moment(session),
		.forks = g_array_new(FALSE, FALSE, sizeof(group_id)),
		.views = g_array_new(FALSE, FALSE, sizeof(struct file_view)),
	};
	if (!touches)
		return false;
	out->location = locate_address(out->model, session_group(session), out->cursor, address);
	symbols_resolve(out->symbols, out->model, &out->location, &out->resolution);
	if (out->location.piece.map)
		gather_owned(out);
	else
		gather_unowned(out);
	out->data_samples = touches_of_map(touches, out->location.piece.map);
	out->loss = find_loss(out);
	ask_perf(out, perf, session_task(session));
	return true;
}

void ownership_clear(struct ownership *ownership)
{
	resolution_clear(&ownership->resolution);
	g_array_unref(ownership->forks);
	g_array_unref(ownership->views);
	g_free(ownership->perf_path);
}
