#include "config.h"

#include "base/order.h"
#include "findings/gaps.h"
#include "findings/owners.h"
#include "model/history.h"
#include "symbols/scene.h"
#include "symbols/symbols.h"

enum state {
	STATE_UNSEEN,
	STATE_SOUND,
	STATE_REFUSED,
	STATE_GENERATED,
	STATE_COVERING, /* generated, unless it is a copy of the code that it covers */
};

/* A map that perf inject --jit made, and that lies under its own region. */
struct grave {
	group_id group;
	struct piece piece;
	event_id dug;
};

struct owners {
	struct model *model;
	struct symbols *symbols;
	uint8_t *states; /* by map */
	bool is_local;
	GTree *graves;
	GHashTable *covered; /* by the map that covers it */
};

static int compare_graves(gconstpointer first, gconstpointer second, G_GNUC_UNUSED void *data)
{
	const struct grave *a = first;
	const struct grave *b = second;

	if (a->group != b->group)
		return ORDER(a->group, b->group);
	return ORDER(a->piece.end, b->piece.end);
}

struct owners *owners_new(struct model *model, struct symbols *symbols)
{
	const struct scene scene = { .recording = model_recording(model) };
	struct owners *owners = g_new0(struct owners, 1);

	owners->model = model;
	owners->symbols = symbols;
	owners->states = g_new0(uint8_t, (size_t)model_totals(model)->maps + 1);
	owners->is_local = scene_place(&scene) == MADE_HERE;
	owners->covered = g_hash_table_new(NULL, NULL);
	owners->graves = g_tree_new_full(compare_graves, NULL, g_free, NULL);
	return owners;
}

void owners_free(struct owners *owners)
{
	g_hash_table_unref(owners->covered);
	g_tree_unref(owners->graves);
	g_free(owners->states);
	g_free(owners);
}

void owners_note_map(struct owners *owners, map_id id)
{
	struct model *model = owners->model;

	if (!model_totals(model)->fixups[FIXUP_BURIAL] ||
	    model_map(model, id)->fixup < FIXUP_BURIAL)
		return;

	g_autoptr(GArray) fixups = g_array_new(FALSE, FALSE, sizeof(struct fixup));
	const struct map *map = model_map(model, id);

	model_fixups(model, id, fixups);
	for (unsigned i = 0; i < fixups->len; i++) {
		const struct fixup *fixup = &g_array_index(fixups, struct fixup, i);
		const struct grave grave = { model_map_group(model, id), fixup->victim,
					     map->event };

		if (fixup->kind == FIXUP_BURIAL)
			g_tree_replace(owners->graves, g_memdup2(&grave, sizeof grave), NULL);
	}
}

static const struct grave *find_grave(const struct owners *owners, map_id map, uint64_t address)
{
	const struct grave wanted = { model_map_group(owners->model, map), { .end = address }, 0 };
	GTreeNode *node = g_tree_upper_bound(owners->graves, &wanted);
	const struct grave *grave = node ? g_tree_node_key(node) : NULL;

	return grave && grave->group == wanted.group && grave->piece.start <= address ? grave
										      : NULL;
}

static enum state find_state(const struct owners *owners, map_id map)
{
	const enum file_kind kind = file_of(owners->model, map)->kind;

	if (symbols_may_be_jit(owners->symbols, owners->model, map))
		return STATE_COVERING;
	if (kind != FILE_REGULAR && kind != FILE_JITTED)
		return STATE_SOUND;
	return verdict_accepts(symbols_judge_map(owners->symbols, owners->model, map)->verdict)
		       ? STATE_SOUND
		       : STATE_REFUSED;
}

bool owners_are_sound(struct owners *owners, map_id map)
{
	if (G_UNLIKELY(!owners->states[map]))
		owners->states[map] = find_state(owners, map);
	return owners->states[map] == STATE_SOUND;
}

static void blame(const struct owners *owners, struct strike *strike, enum finding_kind kind,
		  map_id map)
{
	strike->kind = kind;
	strike->map = map;
	strike->culprit = file_of(owners->model, map)->path;
}

static void diagnose_file(const struct owners *owners, map_id map, struct strike *strike)
{
	const enum verdict verdict =
		symbols_judge_map(owners->symbols, owners->model, map)->verdict;
	const bool is_other = verdict == VERDICT_DIFFERENT || verdict == VERDICT_CHANGED;

	if (!owners->is_local)
		blame(owners, strike, FINDING_FILE_ELSEWHERE, map);
	else
		blame(owners, strike, is_other ? FINDING_FILE_CHANGED : FINDING_FILE_MISSING, map);
}

static bool diagnose_covering(const struct owners *owners, map_id map, struct strike *strike)
{
	void *const key = GUINT_TO_POINTER(map);
	const map_id covered =
		GPOINTER_TO_UINT(g_hash_table_lookup(owners->covered, key))
			?: history_covered_code(owners->model, map, strike->address).map;

	if (!covered) {
		owners->states[map] = STATE_GENERATED;
		return false;
	}
	g_hash_table_insert(owners->covered, key, GUINT_TO_POINTER(covered));
	blame(owners, strike, FINDING_COVERED_CODE, covered);
	strike->proof = model_map(owners->model, map)->event;
	return true;
}

static bool diagnose_burial(const struct owners *owners, map_id map, struct strike *strike)
{
	const struct grave *grave = find_grave(owners, map, strike->address);

	if (grave) {
		blame(owners, strike, FINDING_JIT_BURIED, grave->piece.map);
		strike->proof = grave->dug;
	}
	return grave;
}

static enum finding_kind fault_of_name(const struct owners *owners, map_id map, uint64_t address)
{
	const struct location location = {
		.address = address,
		.mode = MODE_USER,
		.group = model_map_group(owners->model, map),
		.piece = map_as_piece(owners->model, map),
	};
	const struct name name = symbols_name(owners->symbols, owners->model, &location);

	if (!name.text)
		return FINDING_JIT_UNLISTED;
	return name.trust == TRUST_AMBIGUOUS ? FINDING_JIT_AMBIGUOUS : FINDING_NONE;
}

static bool diagnose_generated(const struct owners *owners, map_id map, struct strike *strike)
{
	const struct perf_map_status file = symbols_perf_map(owners->symbols, owners->model,
							     model_map_origin(owners->model, map));

	strike->map = map;
	strike->culprit = file.path;
	strike->kind = file.state == PERF_MAP_READ ? fault_of_name(owners, map, strike->address)
						   : FINDING_JIT_NO_SYMBOLS;
	if (strike->kind == FINDING_JIT_NO_SYMBOLS || strike->kind == FINDING_JIT_UNLISTED)
		diagnose_burial(owners, map, strike);
	return strike->kind;
}

bool owners_diagnose(struct owners *owners, map_id map, struct strike *strike)
{
	if (owners_are_sound(owners, map))
		return false;
	if (owners->states[map] == STATE_REFUSED) {
		diagnose_file(owners, map, strike);
		return true;
	}
	if (strike->part != PART_INSTRUCTION)
		return false;
	return (owners->states[map] == STATE_COVERING && diagnose_covering(owners, map, strike)) ||
	       diagnose_generated(owners, map, strike);
}
