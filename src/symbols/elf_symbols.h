/* The names that an ELF file gives its own addresses. */
#pragma once

#include <gelf.h>

#include "symbols/symtab.h"

/*
 * Adds the symbols of the section of type SHT_SYMTAB or SHT_DYNSYM; false if there is none. Of a
 * relocatable file, such as a kernel module, only those in .text count.
 */
bool elf_add_symbols(struct symtab *table, Elf *elf, unsigned section_type);

/* Adds those of MiniDebugInfo; false if there is none. */
bool elf_add_mini_symbols(struct symtab *table, Elf *elf);

/* Adds "name@plt" for each stub that calls into another file. */
void elf_add_plt(struct symtab *table, Elf *elf);
