/* Named ranges of addresses, which may nest and overlap. Add them all, seal, then look up. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct symbol {
	uint64_t start;
	uint64_t end;
	const char *raw;  /* as its source spells it */
	const char *text; /* see symtab_text() */
	uint32_t rank;    /* of several with one start, the highest is found first */
	uint32_t outer; /* one more than the index of the nearest earlier symbol that ends later */
};

struct symtab;

struct symtab *symtab_new(void);
void symtab_free(struct symtab *table);

/* Copies @length bytes of @name. */
void symtab_add(struct symtab *table, uint64_t start, uint64_t end, const char *name, size_t length,
		uint32_t rank);

/*
 * The same for a symbol with no size. It ends at the next, or at @limit; inside another, at once.
 */
void symtab_add_label(struct symtab *table, uint64_t start, uint64_t limit, const char *name,
		      size_t length, uint32_t rank);

void symtab_seal(struct symtab *table);

/* The symbols in order of address. */
size_t symtab_size(const struct symtab *table);
struct symbol *symtab_at(const struct symtab *table, size_t index);

/* The innermost symbol that holds @address, or NULL. */
struct symbol *symtab_lookup(const struct symtab *table, uint64_t address);

/* The next one that holds it too, or NULL. */
struct symbol *symtab_lookup_next(const struct symtab *table, const struct symbol *previous,
				  uint64_t address);

/* The best-ranked symbol with this raw or demangled name, or signature; or NULL. */
struct symbol *symtab_find(struct symtab *table, const char *name);

/* The rank as it was added, which must be below 2^31. */
uint32_t symbol_given_rank(const struct symbol *symbol);

/* The bare, demangled name. It lasts as long as the table. */
const char *symtab_text(struct symtab *table, struct symbol *symbol);

/* Higher for the spelling that people know, among names of one thing. @binding is an STB_ value. */
uint32_t symbol_rank(const char *name, size_t length, unsigned binding, bool is_obscure);

/* @raw without its mangling or parameters, kept in @strings; or @raw itself if it has none. */
const char *symbol_demangle(const char *raw, GStringChunk *strings);
