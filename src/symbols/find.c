/* From names to addresses. */
#include "config.h"

#include <string.h>

#include "base/order.h"
#include "symbols/state.h"

enum {
	REPLACEMENTS_MAX = 16, /* of code, looked back on for a name that is gone */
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

/* In the order of loading, which puts the program first. */
static GPtrArray *list_scopes(struct symbols *symbols, struct model *model, group_id group,
			      event_id event)
{
	GPtrArray *scopes = g_ptr_array_new_with_free_func(scope_free);
	g_autoptr(GHashTable) by_table = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	if (group)
		model_pieces(model, group, event, pieces);
	for (unsigned i = 0; i < pieces->len; i++) {
		const struct piece *piece = &g_array_index(pieces, struct piece, i);
		const struct scope found = scope_of(symbols, model, piece->map);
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
	g_ptr_array_sort(scopes, compare_scopes);
	return scopes;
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

static bool find_in_group(struct symbols *symbols, struct model *model, group_id group,
			  event_id event, const char *name, uint64_t *address)
{
	g_autoptr(GPtrArray) scopes = list_scopes(symbols, model, group, event);

	for (unsigned i = 0; i < scopes->len; i++) {
		const struct scope *scope = scopes->pdata[i];
		const struct symbol *symbol = symtab_find(scope->table, name);

		if (symbol && place_symbol(model, scope, symbol, address))
			return true;
	}
	return false;
}

static int compare_latest_first(const void *left, const void *right)
{
	const map_id a = *(const map_id *)left;
	const map_id b = *(const map_id *)right;

	return ORDER(b, a);
}

/* A file whose code was covered or unmapped is still where it was just before that. */
static bool find_in_past(struct symbols *symbols, struct model *model, group_id group,
			 event_id event, const char *name, uint64_t *address)
{
	g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(map_id));

	for (; group; group = model_group(model, group)->source) {
		const struct group *current = model_group(model, group);

		for (map_id id = current->first_map; id && model_map(model, id)->event <= event;
		     id = model_map(model, id)->next) {
			const struct map *map = model_map(model, id);

			if (map->fixup > FIXUP_JIT && file_of(model, map->victim)->executable &&
			    file_of(model, map->victim)->kind == FILE_REGULAR)
				g_array_append_val(changes, id);
		}
		if (current->origin != GROUP_CLONED)
			break;
		event = current->born;
	}
	g_array_sort(changes, compare_latest_first);
	for (unsigned i = 0; i < MIN(changes->len, REPLACEMENTS_MAX); i++) {
		const map_id id = g_array_index(changes, map_id, i);

		if (find_in_group(symbols, model, model_map_group(model, id),
				  model_map(model, id)->event - 1, name, address))
			return true;
	}
	return false;
}

enum presence symbols_find(struct symbols *symbols, struct model *model, group_id group,
			   event_id event, const char *name, uint64_t *address)
{
	if (find_in_group(symbols, model, group, event, name, address))
		return NAME_PRESENT;
	if (find_in_past(symbols, model, group, event, name, address)) {
		const struct location now = locate_address(model, group, event, *address);

		return symbols_name(symbols, model, &now).trust == TRUST_INFERRED ? NAME_PRESENT
										  : NAME_GONE;
	}
	return find_in_group(symbols, model, model_kernel_group(model), event, name, address)
		       ? NAME_PRESENT
		       : NAME_UNKNOWN;
}

static void collect_names(struct symbols *symbols, struct model *model, group_id group,
			  event_id event, const char *prefix, GHashTable *names)
{
	g_autoptr(GPtrArray) scopes = list_scopes(symbols, model, group, event);

	for (unsigned i = 0; i < scopes->len; i++) {
		const struct scope *scope = scopes->pdata[i];

		for (size_t j = 0; j < symtab_size(scope->table); j++) {
			struct symbol *symbol = symtab_at(scope->table, j);
			const char *text =
				scope->lender ? symtab_text(scope->table, symbol) : symbol->raw;

			if (g_str_has_prefix(text, prefix))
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
	GPtrArray *sorted = g_ptr_array_new();
	GHashTableIter each;
	void *name;

	collect_names(symbols, model, group, event, prefix, names);
	if (!g_hash_table_size(names))
		collect_names(symbols, model, model_kernel_group(model), event, prefix, names);
	for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, &name, NULL);)
		g_ptr_array_add(sorted, name);
	g_ptr_array_sort(sorted, compare_names);
	g_ptr_array_set_size(sorted, (int)MIN(sorted->len, limit));
	return sorted;
}
