#include "config.h"

#include "query/reports/ownership.h"
#include "query/reports/profile.h"

enum {
	VIEWS_MAX = 16,
	/* Of the samples with no owner, in search of one at the address: the group's, and all. */
	STRAYS_READ_MAX = 50000,
	STRAYS_PASSED_MAX = 1000000,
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

static void find_views(struct ownership *ownership)
{
	struct model *model = ownership->model;
	const struct piece *own = &ownership->location.piece;
	const uint64_t offset = piece_file_offset(model, own, ownership->location.address);
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	model_pieces(model, ownership->location.group, ownership->cursor, pieces);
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

/* Says why the sample at @event has no owner for the address. False if it has other addresses. */
static bool explain_sample(const struct ownership *ownership, struct survey *survey, event_id event,
			   struct gap *out)
{
	struct model *model = ownership->model;
	struct record sample;

	recording_read(model_recording(model), event, &sample);
	if (sample.sample.ip == ownership->location.address) {
		const struct location code = sample_instruction(model, event, &sample);

		*out = gap_of_instruction(survey, event, &sample, &code);
		return true;
	}
	if (sample.sample.addr == ownership->location.address) {
		const struct location data = sample_data(model, event, &sample);

		*out = gap_of_data(survey, event, &sample, &data);
		return true;
	}
	return false;
}

static bool is_sample_of_group(const struct ownership *ownership, event_id event)
{
	return model_event_kind(ownership->model, event) == EVENT_SAMPLE &&
	       model_event_phase(ownership->model, event)->group == ownership->location.group;
}

/* Why the latest sample that had this address, and no owner for it, had none. */
static struct gap gap_of_latest_sample(const struct ownership *ownership, struct survey *survey)
{
	const struct model *model = ownership->model;
	const event_id born = model_group(model, ownership->location.group)->born;
	struct gap gap = { 0 };
	uint32_t count;
	const event_id *strays = model_strays(model, ownership->cursor, &count);
	unsigned read = 0;

	if (ownership->cursor > born && is_sample_of_group(ownership, ownership->cursor) &&
	    explain_sample(ownership, survey, ownership->cursor, &gap))
		return gap;
	for (uint32_t back = 1; back <= MIN(count, STRAYS_PASSED_MAX); back++) {
		const event_id event = strays[count - back];

		if (event <= born || read == STRAYS_READ_MAX)
			break;
		if (model_event_map(model, event) || !is_sample_of_group(ownership, event))
			continue;
		if (explain_sample(ownership, survey, event, &gap))
			break;
		read++;
	}
	return gap;
}

static struct gap find_gap(const struct ownership *ownership, struct survey *survey)
{
	const struct traits *traits = survey_traits(survey, ownership->location.group);

	if (traits->cut && ownership->location.address >= traits->cut_at)
		return (struct gap){ FINDING_SNAPSHOT_CUT, traits->cut };
	return gap_of_latest_sample(ownership, survey);
}

/*
 * An address is often pasted without its process. The most sampled owner is likely the one meant.
 */
static map_id find_elsewhere(const struct model *model, const GArray *holders)
{
	uint64_t most_samples = 0;
	map_id found = 0;

	for (unsigned i = 0; i < holders->len; i++) {
		const map_id id = g_array_index(holders, map_id, i);
		const uint64_t samples = profile_map_samples(model, id);

		if ((!found || samples > most_samples) && !map_is_hole(model_map(model, id)) &&
		    model_map_origin(model, id)) {
			most_samples = samples;
			found = id;
		}
	}
	return found;
}

static void find_other_owners(struct ownership *ownership, const GArray *holders)
{
	g_autoptr(GArray) tenures = g_array_new(FALSE, FALSE, sizeof(struct tenure));

	history_of_address(ownership->model, ownership->location.group, holders, tenures);
	if (!tenures->len && !ownership->gap.kind)
		ownership->elsewhere = find_elsewhere(ownership->model, holders);
	for (unsigned i = 0; i < tenures->len && !ownership->later; i++) {
		const struct tenure *tenure = &g_array_index(tenures, struct tenure, i);

		if (model_map(ownership->model, tenure->map)->event > ownership->cursor)
			ownership->later = tenure->map;
		else if (tenure->until)
			ownership->previous = *tenure;
	}
}

static void find_neighbours(struct ownership *ownership)
{
	const struct location *asked = &ownership->location;
	const uint32_t below = model_pieces_below(ownership->model, asked->group, ownership->cursor,
						  asked->address);
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	model_slice(ownership->model, asked->group, ownership->cursor, below ? below - 1 : 0, 2,
		    pieces);
	for (unsigned i = 0; i < pieces->len && !ownership->above.map; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);

		*(piece->end <= asked->address ? &ownership->below : &ownership->above) = *piece;
	}
}

static bool gather_unowned(struct ownership *ownership, struct session *session, GError **error)
{
	struct survey *survey = session_survey(session, error);
	g_autoptr(GArray) holders =
		survey ? holders_find(ownership->model, ownership->location.address,
				      session_progress(session), error)
		       : NULL;

	if (!holders)
		return false;
	ownership->gap = find_gap(ownership, survey);
	find_other_owners(ownership, holders);
	find_neighbours(ownership);
	return true;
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
	else if (out->location.group && !gather_unowned(out, session, error))
		return false;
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
