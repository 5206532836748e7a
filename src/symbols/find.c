/* From names to addresses. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "base/order.h"
#include "symbols/state.h"

struct quest {
	struct symbols *symbols;
	struct model *model;
	const char *name;    /* or how it starts */
	GHashTable *lacking; /* the tables that are known not to have it */
	GError *error;       /* once it is cancelled */
};

/* One table of names, and the pieces that it speaks of. */
struct scope {
	struct symtab *table;
	const struct lender *lender; /* NULL for a perf map file */
	GArray *pieces;
	map_id first_map;
};

static void scope_free(void *data)
{
	struct scope *scope = data;

	g_array_unref(scope->pieces);
	g_free(scope);
}

static int compare_scopes(const void *left, const void *right)
{
	const struct scope *a = *(struct scope *const *)left;
	const struct scope *b = *(struct scope *const *)right;

	return ORDER(a->first_map, b->first_map);
}

static struct scope scope_of(struct symbols *symbols, struct model *model, map_id map)
{
	struct scope scope = { .first_map = map };

	if (symbols_may_be_jit(symbols, model, map)) {
		scope.table = symbols_perf_map_of(symbols, model, map)->table;
	} else if (file_of(model, map)->executable) {
		struct lender *lender = symbols_lender(symbols, model, map);

		scope.lender = lender;
		scope.table = symbols_table(symbols, lender);
	}
	return scope;
}

/* False once the search is cancelled. */
static bool go_on(struct quest *quest, uint64_t done, uint64_t total)
{
	return !quest->error && progress_step(quest->symbols->library.progress, N_("searching"),
					      done, total, &quest->error);
}

static GPtrArray *list_scopes(struct quest *quest, const GArray *pieces)
{
	GPtrArray *scopes = g_ptr_array_new_with_free_func(scope_free);
	g_autoptr(GHashTable) by_table = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < pieces->len && go_on(quest, i, pieces->len); i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);
		const struct scope found = scope_of(quest->symbols, quest->model, piece->map);
		struct scope *scope = g_hash_table_lookup(by_table, found.table);

		if (!found.table)
			continue;
		if (!scope) {
			scope = g_memdup2(&found, sizeof(found));
			scope->pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
			g_hash_table_insert(by_table, found.table, scope);
			g_ptr_array_add(scopes, scope);
		}
		scope->first_map = MIN(scope->first_map, piece->map);
		g_array_append_val(scope->pieces, *piece);
	}
	return scopes;
}

/* In the order of loading, which puts the program first. */
static GPtrArray *present_scopes(struct quest *quest, group_id group, event_id event)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	if (group)
		model_pieces(quest->model, group, event, pieces);

	GPtrArray *scopes = list_scopes(quest, pieces);

	g_ptr_array_sort(scopes, compare_scopes);
	return scopes;
}

/* Adds the group's last map of code up to @event of each file. @places, by file, count from 1. */
static void add_code_maps(struct quest *quest, group_id group, event_id event, uint32_t *places,
			  GArray *pieces)
{
	const uint32_t of_other_groups = pieces->len;
	uint32_t read = 0;

	for (map_id id = model_group(quest->model, group)->first_map;
	     id && go_on(quest, ++read, 0);) {
		const struct map *map = model_map(quest->model, id);

		if (map->event > event)
			break;
		if (map->perms & PERM_EXEC) {
			if (places[map->file] <= of_other_groups)
				places[map->file] = g_array_set_size(pieces, pieces->len + 1)->len;
			g_array_index(pieces, struct piece, places[map->file] - 1) =
				map_as_piece(quest->model, id);
		}
		id = map->next;
	}
}

static int compare_latest_first(const void *left, const void *right)
{
	const struct piece *a = left;
	const struct piece *b = right;

	return ORDER(b->map, a->map);
}

/* Of all code that the group has had or inherited, the latest first. */
static GPtrArray *past_scopes(struct quest *quest, group_id group, event_id event)
{
	g_autofree uint32_t *places =
		g_new0(uint32_t, (size_t)model_totals(quest->model)->files + 1);
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	while (group) {
		const struct group *current = model_group(quest->model, group);

		add_code_maps(quest, group, event, places, pieces);
		group = current->origin == GROUP_CLONED ? current->source : 0;
		event = current->born;
	}
	g_array_sort(pieces, compare_latest_first);
	return list_scopes(quest, pieces);
}

/* The load bias, if @piece shows the file's code as a loader maps it. */
static bool bias_of(const struct model *model, const struct binary *binary,
		    const struct piece *piece, uint64_t *bias)
{
	const uint64_t offset = piece_file_offset(model, piece, piece->start);

	if (!(model_map(model, piece->map)->perms & PERM_EXEC))
		return false;
	for (unsigned i = 0; i < binary->segments->len; i++) {
		const struct segment *segment = &g_array_index(binary->segments, struct segment, i);

		if (segment->flags & PF_X && offset < segment->offset + segment->file_size &&
		    segment->offset < offset + (piece->end - piece->start)) {
			*bias = piece->start - offset + segment->offset - segment->address;
			return true;
		}
	}
	return false;
}

static bool place_symbol(const struct model *model, const struct scope *scope,
			 const struct symbol *symbol, uint64_t *address)
{
	uint64_t bias = scope->lender ? scope->lender->table_shift : 0;
	bool is_placed = !scope->lender || file_is_kernel_code(file_of(model, scope->first_map));

	for (unsigned i = 0; !is_placed && i < scope->pieces->len; i++)
		is_placed = bias_of(model, scope->lender->binary,
				    &g_array_index(scope->pieces, struct piece, i), &bias);
	*address = symbol->start + bias;
	return is_placed;
}

/* Takes over @scopes. Gives a map of the first that has the name, or 0. */
static map_id find_in_scopes(struct quest *quest, GPtrArray *scopes, uint64_t *address)
{
	map_id found = 0;

	for (unsigned i = 0; !found && i < scopes->len && go_on(quest, 0, 0); i++) {
		const struct scope *scope = scopes->pdata[i];
		const struct symbol *symbol = g_hash_table_contains(quest->lacking, scope->table)
						      ? NULL
						      : symtab_find(scope->table, quest->name);

		if (!symbol)
			g_hash_table_add(quest->lacking, scope->table);
		else if (place_symbol(quest->model, scope, symbol, address))
			found = g_array_index(scope->pieces, struct piece, 0).map;
	}
	g_ptr_array_unref(scopes);
	return found;
}

/* Code that was made to stop running, or was copied in place, has not gone. */
static bool is_still_there(const struct quest *quest, map_id old, const struct location *now)
{
	struct model *model = quest->model;

	return symbols_name(quest->symbols, model, now).trust == TRUST_INFERRED ||
	       (now->piece.map && file_of(model, old)->kind == FILE_REGULAR &&
		model_same_contents(model, model_map(model, old),
				    model_map(model, now->piece.map)));
}

enum presence symbols_find(struct symbols *symbols, struct model *model, group_id group,
			   event_id event, const char *name, uint64_t *address, GError **error)
{
	g_autoptr(GHashTable) lacking = g_hash_table_new(NULL, NULL);
	struct quest quest = { symbols, model, name, lacking, NULL };

	if (find_in_scopes(&quest, present_scopes(&quest, group, event), address))
		return NAME_PRESENT;

	const map_id old = find_in_scopes(&quest, past_scopes(&quest, group, event), address);

	if (old) {
		const struct location now = locate_address(model, group, event, *address);

		return is_still_there(&quest, old, &now) ? NAME_PRESENT : NAME_GONE;
	}
	if (find_in_scopes(&quest, present_scopes(&quest, model_kernel_group(model), event),
			   address))
		return NAME_PRESENT;
	if (!quest.error)
		return NAME_UNKNOWN;
	g_propagate_error(error, quest.error);
	return NAME_CANCELLED;
}

static void collect_names(struct quest *quest, group_id group, event_id event, GHashTable *names)
{
	g_autoptr(GPtrArray) scopes = present_scopes(quest, group, event);

	for (unsigned i = 0; i < scopes->len; i++) {
		const struct scope *scope = scopes->pdata[i];

		for (size_t j = 0;
		     j < symtab_size(scope->table) && go_on(quest, j, symtab_size(scope->table));
		     j++) {
			struct symbol *symbol = symtab_at(scope->table, j);
			const char *text =
				scope->lender ? symtab_text(scope->table, symbol) : symbol->raw;

			if (g_str_has_prefix(text, quest->name))
				g_hash_table_add(names, (char *)text);
		}
	}
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *symbols_complete(struct symbols *symbols, struct model *model, group_id group,
			    event_id event, const char *prefix, unsigned limit)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	struct quest quest = { symbols, model, prefix, NULL, NULL };
	GPtrArray *sorted = g_ptr_array_new();
	GHashTableIter each;
	void *name;

	collect_names(&quest, group, event, names);
	if (!g_hash_table_size(names))
		collect_names(&quest, model_kernel_group(model), event, names);
	if (quest.error)
		g_hash_table_remove_all(names);
	g_clear_error(&quest.error);
	for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, &name, NULL);)
		g_ptr_array_add(sorted, name);
	g_ptr_array_sort(sorted, compare_names);
	g_ptr_array_set_size(sorted, (int)MIN(sorted->len, limit));
	return sorted;
}
