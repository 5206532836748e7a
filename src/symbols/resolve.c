/* From an address to its name, its arithmetic and its place in the source. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "model/history.h"
#include "symbols/state.h"

enum {
	ALIASES_MAX = 8,
};

/* One address on its way to a name. */
struct search {
	struct symbols *symbols;
	struct model *model;
	uint64_t address;
	GPtrArray *rivals; /* NULL if they are not wanted */
	struct name name;
	struct address_sum sum;
	struct lender *lender;       /* if a file was asked */
	struct symtab *symtab;       /* if that has any names */
	const struct symbol *symbol; /* if it is named */
	uint64_t value;              /* of the address, in the table that was asked */
	const char *table;
};

static void take_symbol(struct search *search, const struct symbol *symbol, enum trust trust,
			enum name_source source)
{
	search->symbol = symbol;
	search->name.text = symbol->text;
	search->name.offset = search->value - symbol->start;
	search->name.trust = trust;
	search->name.source = source;
	search->name.nameless = NAMELESS_NOT;
}

static void take_segment(struct search *search, const struct segment *segment, uint64_t value)
{
	search->value = value;
	search->sum.has_segment = true;
	search->sum.segment = segment->index;
	search->sum.segment_offset = segment->offset;
	search->sum.segment_address = segment->address;
	search->sum.elf_address = value;
	search->sum.load_bias = search->address - value;
}

static void ask_table(struct search *search, struct symtab *table)
{
	const struct judgement *judgement = &search->lender->judgement;
	const struct binary *binary = search->lender->binary;
	struct symbol *symbol = symtab_lookup(table, search->value);
	enum name_source source = judgement->source;

	if (!symbol)
		return;
	search->table = judgement->opened;
	if (binary && binary->table_source != binary) {
		search->table = binary->table_source->path;
		source =
			binary->table_source->is_downloaded ? SOURCE_DEBUGINFOD : SOURCE_DEBUG_FILE;
	}
	symtab_text(table, symbol);
	take_symbol(search, symbol,
		    judgement->verdict == VERDICT_PROVED ? TRUST_PROVED : TRUST_UNVERIFIED, source);
}

static enum nameless why_no_table(const struct judgement *judgement)
{
	if (verdict_accepts(judgement->verdict))
		return NAMELESS_NOT_ELF;
	return judgement->verdict == VERDICT_NOT_ON_DISK ? NAMELESS_NO_FILE : NAMELESS_REFUSED;
}

static void ask_file(struct search *search, const struct piece *piece)
{
	const struct file *file = file_of(search->model, piece->map);
	struct lender *lender = symbols_lender(search->symbols, search->model, piece->map);
	struct symtab *table =
		symbols_table_at(search->symbols, lender, search->address - lender->table_shift);

	search->lender = lender;
	search->symtab = table;
	search->name.map = piece->map;
	search->name.nameless = table ? NAMELESS_NO_SYMBOL : why_no_table(&lender->judgement);
	if (file_is_kernel_code(file)) {
		search->value = search->address - lender->table_shift;
		if (table)
			ask_table(search, table);
		return;
	}
	search->sum.has_file_offset = lender->path;
	search->sum.file_offset = piece_file_offset(search->model, piece, search->address);

	const struct segment *segment =
		table ? binary_segment_at(lender->binary, search->sum.file_offset,
					  model_map(search->model, piece->map)->perms)
		      : NULL;

	if (segment) {
		take_segment(search, segment,
			     search->sum.file_offset - segment->offset + segment->address);
		ask_table(search, table);
	}
}

static bool ask_perf_map(struct search *search, map_id map)
{
	const struct perf_map *file = symbols_perf_map_of(search->symbols, search->model, map);
	bool ambiguous;
	const struct symbol *line = perf_maps_lookup(search->symbols->perf_maps, file,
						     search->address, &ambiguous, search->rivals);

	search->name.nameless = file->table ? NAMELESS_NOT_LISTED : NAMELESS_NO_PERF_MAP;
	if (!line)
		return false;
	search->value = search->address;
	search->table = file->status.path;
	take_symbol(search, line, ambiguous ? TRUST_AMBIGUOUS : TRUST_UNVERIFIED, SOURCE_PERF_MAP);
	return true;
}

static void ask_covered_code(struct search *search, map_id map)
{
	const struct piece covered = history_covered_code(search->model, map, search->address);

	if (!covered.map)
		return;
	ask_file(search, &covered);
	if (search->name.text)
		search->name.trust = TRUST_INFERRED;
}

/* The loader maps the part of .bss that lies past a file's last page as anonymous memory. */
static void ask_file_below(struct search *search, const struct location *location)
{
	const struct map *map = model_map(search->model, location->piece.map);
	const struct piece below =
		model_lookup(search->model, model_map_group(search->model, location->piece.map),
			     map->event, map->start - 1);
	struct search attempt = *search;

	if (!below.map || !(model_map(search->model, below.map)->perms & PERM_WRITE) ||
	    file_of(search->model, below.map)->kind != FILE_REGULAR)
		return;
	ask_file(&attempt, &below);
	if (!attempt.name.text)
		return;

	/*
	 * It is .bss only if the segment reaches back to that map, and the file's part of it has
	 * ended.
	 */
	const struct segment *segment = binary_segment_of(attempt.lender->binary, attempt.value);

	if (segment && attempt.value - segment->address >= segment->file_size &&
	    segment->offset <= piece_file_offset(search->model, &below, below.end)) {
		attempt.sum = (struct address_sum){ 0 };
		*search = attempt;
	}
}

static void search_name(struct search *search, const struct location *location)
{
	const map_id map = location->piece.map;
	const struct file *file = file_of(search->model, map);

	search->address = location->address;
	search->name = (struct name){ .map = map, .nameless = NAMELESS_NO_FILE };
	if (!map) {
		search->name.nameless = NAMELESS_NO_OWNER;
	} else if (file->kind == FILE_KSYMBOL) {
		search->name = (struct name){
			.text = file->path,
			.offset = location->address - model_map(search->model, map)->start,
			.trust = TRUST_PROVED,
			.source = SOURCE_RECORD,
			.map = map,
		};
	} else if (symbols_may_be_jit(search->symbols, search->model, map)) {
		if (file->kind == FILE_REGULAR)
			ask_file(search, &location->piece);
		if (!ask_perf_map(search, map))
			ask_covered_code(search, map);
	} else if (file->kind == FILE_ANONYMOUS) {
		ask_file_below(search, location);
	} else {
		ask_file(search, &location->piece);
	}
}

struct name symbols_name(struct symbols *symbols, struct model *model,
			 const struct location *location)
{
	struct search search = { .symbols = symbols, .model = model };

	search_name(&search, location);
	return search.name;
}

/* Functions that a linker folded into one are aliases too. */
static void list_aliases(const struct search *search, GPtrArray *out)
{
	struct symtab *table = search->symtab;
	const struct symbol *previous = search->symbol;

	for (struct symbol *other; out->len < ALIASES_MAX &&
				   (other = symtab_lookup_next(table, previous, search->value)) &&
				   other->start == search->symbol->start;
	     previous = other) {
		const char *text = symtab_text(table, other);

		if (strcmp(text, search->name.text) != 0 &&
		    !g_ptr_array_find_with_equal_func(out, text, g_str_equal, NULL))
			g_ptr_array_add(out, (char *)text);
	}
}

static void find_lines(const struct search *search, struct resolution *out)
{
	const struct lender *lender = search->lender;
	struct binary *binary = search->sum.has_segment ? lender->binary : NULL;
	uint64_t value = search->value;

	if (file_of(search->model, search->name.map)->kind == FILE_KERNEL && search->symtab) {
		const struct inquiry inquiry =
			symbols_inquiry(search->symbols, search->model, search->name.map);
		uint64_t shift = 0;

		binary = kernel_image(&inquiry, lender, &shift);
		value = search->address - shift;
	}
	if (!binary)
		return;

	struct lines *lines = contents_lines(&search->symbols->library, binary, lender->path);

	if (!lines_wait(lines, search->symbols->library.progress)) {
		out->no_lines = _("The debug information is still being read; ask again.");
		return;
	}
	out->no_lines = lines_problem(lines);
	lines_lookup(lines, value, out->frames);
}

void symbols_resolve(struct symbols *symbols, struct model *model, const struct location *location,
		     struct resolution *out)
{
	struct search search = { .symbols = symbols, .model = model, .rivals = g_ptr_array_new() };

	search_name(&search, location);
	*out = (struct resolution){
		.name = search.name,
		.sum = search.sum,
		.linkage_name = search.symbol ? search.symbol->raw : search.name.text,
		.table = search.table,
		.other_names = search.rivals,
		.frames = g_array_new(FALSE, FALSE, sizeof(struct source_frame)),
	};
	if (!search.lender || search.name.source == SOURCE_PERF_MAP)
		return;
	if (search.symbol)
		list_aliases(&search, out->other_names);
	find_lines(&search, out);
	if (!out->frames->len || !search.name.text)
		return;

	/* DWARF leaves the namespace and class out of a function that is local to its file. */
	struct source_frame *real =
		&g_array_index(out->frames, struct source_frame, out->frames->len - 1);

	if (!real->function || search.name.text != out->linkage_name)
		real->function = search.name.text;
}

void resolution_clear(struct resolution *resolution)
{
	g_clear_pointer(&resolution->other_names, g_ptr_array_unref);
	g_clear_pointer(&resolution->frames, g_array_unref);
}
