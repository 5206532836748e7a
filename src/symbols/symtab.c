#include "config.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "base/order.h"
#include "symbols/symtab.h"

#define RANK_SIZED (UINT32_C(1) << 31)

struct symtab {
	GArray *symbols;
	GStringChunk *strings;
};

struct symtab *symtab_new(void)
{
	struct symtab *table = g_new(struct symtab, 1);

	table->symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
	table->strings = g_string_chunk_new(1024);
	return table;
}

void symtab_free(struct symtab *table)
{
	if (!table)
		return;
	g_array_unref(table->symbols);
	g_string_chunk_free(table->strings);
	g_free(table);
}

size_t symtab_size(const struct symtab *table)
{
	return table->symbols->len;
}

struct symbol *symtab_at(const struct symtab *table, size_t index)
{
	return &g_array_index(table->symbols, struct symbol, index);
}

void symtab_add_label(struct symtab *table, uint64_t start, uint64_t limit, const char *name,
		      size_t length, uint32_t rank)
{
	const struct symbol symbol = {
		.start = start,
		.end = limit,
		.raw = g_string_chunk_insert_len(table->strings, name, (gssize)length),
		.rank = rank,
	};

	g_array_append_val(table->symbols, symbol);
}

void symtab_add(struct symtab *table, uint64_t start, uint64_t end, const char *name, size_t length,
		uint32_t rank)
{
	symtab_add_label(table, start, end, name, length, rank | RANK_SIZED);
}

uint32_t symbol_given_rank(const struct symbol *symbol)
{
	return symbol->rank & ~RANK_SIZED;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left;
	const struct symbol *b = right;

	if (a->start != b->start)
		return ORDER(a->start, b->start);
	if (a->rank != b->rank)
		return ORDER(a->rank, b->rank);
	return strcmp(b->raw, a->raw);
}

/* The kernel lists its symbols by address, which leaves only the aliases to put in order. */
static void sort_symbols(struct symtab *table)
{
	const size_t count = symtab_size(table);

	for (size_t first = 0, past = 1; first < count; first = past++) {
		struct symbol *alias = symtab_at(table, first);

		while (past < count && symtab_at(table, past)->start == alias->start)
			past++;
		if (past < count && symtab_at(table, past)->start < alias->start) {
			g_array_sort(table->symbols, compare_symbols);
			return;
		}
		if (past - first > 1)
			qsort(alias, past - first, sizeof *alias, compare_symbols);
	}
}

static void end_labels(struct symtab *table)
{
	uint64_t sized_reach = 0;
	size_t next = 0;

	for (size_t i = 0; i < symtab_size(table); i++) {
		struct symbol *symbol = symtab_at(table, i);

		while (next < symtab_size(table) && symtab_at(table, next)->start <= symbol->start)
			next++;
		if (symbol->rank & RANK_SIZED)
			sized_reach = MAX(sized_reach, symbol->end);
		else if (symbol->start < sized_reach ||
			 symtab_at(table, next - 1)->rank & RANK_SIZED)
			symbol->end = symbol->start;
		else if (next < symtab_size(table))
			symbol->end = MIN(symbol->end, symtab_at(table, next)->start);
	}
}

void symtab_seal(struct symtab *table)
{
	sort_symbols(table);
	end_labels(table);
	for (uint32_t i = 0; i < symtab_size(table); i++) {
		struct symbol *symbol = symtab_at(table, i);
		uint32_t outer = i;

		while (outer && symtab_at(table, outer - 1)->end <= symbol->end)
			outer = symtab_at(table, outer - 1)->outer;
		symbol->outer = outer;
	}
}

/* The last of the first @count symbols that holds @address. None of them starts above it. */
static struct symbol *last_holder(const struct symtab *table, size_t count, uint64_t address)
{
	while (count && symtab_at(table, count - 1)->end <= address)
		count = symtab_at(table, count - 1)->outer;
	return count ? symtab_at(table, count - 1) : NULL;
}

struct symbol *symtab_lookup(const struct symtab *table, uint64_t address)
{
	size_t low = 0;
	size_t high = symtab_size(table);

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (symtab_at(table, middle)->start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return last_holder(table, low, address);
}

struct symbol *symtab_lookup_next(const struct symtab *table, const struct symbol *previous,
				  uint64_t address)
{
	return last_holder(table, (size_t)(previous - symtab_at(table, 0)), address);
}

static bool is_mangled(const char *raw)
{
	return raw[0] == '_' && (raw[1] == 'Z' || raw[1] == 'R');
}

const char *symbol_demangle(const char *raw, GStringChunk *strings)
{
	if (!is_mangled(raw))
		return raw;

	/* mold names its stubs f$plt and f$pltgot, and their slots f$got. */
	const char *suffix = g_str_has_suffix(raw, "$plt") || g_str_has_suffix(raw, "$pltgot") ||
					     g_str_has_suffix(raw, "$got")
				     ? strrchr(raw, '$')
				     : strchrnul(raw, '@');
	g_autofree char *mangled = g_strndup(raw, (size_t)(suffix - raw));
	char *plain = cplus_demangle(mangled, DMGL_AUTO);

	if (!plain)
		return raw;

	g_autofree char *text = g_strconcat(plain, suffix, NULL);

	free(plain);
	return g_string_chunk_insert(strings, text);
}

const char *symtab_text(struct symtab *table, struct symbol *symbol)
{
	if (!symbol->text)
		symbol->text = symbol_demangle(symbol->raw, table->strings);
	return symbol->text;
}

/* A word that every mangling of @name holds, which spares demangling most symbols. May be "". */
static char *telltale_of(const char *name)
{
	const char *colon = strrchr(name, ':');
	const char *word = colon ? colon + 1 : name;

	if (strpbrk(name, "<>{} ~@$") || strstr(name, "operator") ||
	    g_str_has_prefix(name, "std::") || !g_str_is_ascii(name))
		word = "";
	return g_strdup(word);
}

/* Other tools print "f(int) const" and "f@@GLIBC_2.2.5". */
static char *strip_decoration(const char *name)
{
	if (!strpbrk(name, "(@"))
		return g_strdup(name);

	g_autoptr(GRegex) decoration = g_regex_new(
		"(?:(\\((?:[^()]|(?1))*+\\))[ a-z&]*|@@?[A-Z][\\w.]*)$", G_REGEX_RAW, 0, NULL);

	return g_regex_replace_literal(decoration, name, -1, 0, "", 0, NULL);
}

static bool demangles_to(const char *raw, int options, const char *name)
{
	g_autofree char *text = cplus_demangle(raw, DMGL_AUTO | DMGL_ANSI | DMGL_PARAMS | options);

	return !g_strcmp0(text, name);
}

/* Parameters choose among overloads; the name of a C function says nothing of them. */
static bool is_called(struct symtab *table, struct symbol *symbol, const char *name,
		      const char *bare, const char *telltale)
{
	const char *raw = symbol->raw;

	if (!strcmp(raw, name) || !strcmp(raw, bare))
		return true;
	if (!is_mangled(raw) || !strstr(raw, telltale))
		return false;
	return !strcmp(symtab_text(table, symbol), name) ||
	       (name[strlen(bare)] == '(' && strstr(bare, symtab_text(table, symbol)) &&
		(demangles_to(raw, 0, name) || demangles_to(raw, DMGL_RET_DROP, name)));
}

struct symbol *symtab_find(struct symtab *table, const char *name)
{
	g_autofree char *bare = strip_decoration(name);
	g_autofree char *telltale = telltale_of(bare);
	struct symbol *best = NULL;

	for (size_t i = 0; i < symtab_size(table); i++) {
		struct symbol *symbol = symtab_at(table, i);

		if ((!best || symbol->rank > best->rank) &&
		    is_called(table, symbol, name, bare, telltale))
			best = symbol;
	}
	return best;
}

uint32_t symbol_rank(const char *name, size_t length, unsigned binding, bool is_obscure)
{
	const uint32_t visibility = binding == STB_LOCAL ? 0 : binding == STB_WEAK ? 1 : 2;
	uint32_t underscores = 0;

	while (underscores < MIN(length, 7) && name[underscores] == '_')
		underscores++;
	return (uint32_t)!is_obscure << 22 | (uint32_t)(visibility > 0) << 21 |
	       (7 - underscores) << 18 | visibility << 16 |
	       (uint32_t)(UINT16_MAX - MIN(length, UINT16_MAX));
}
