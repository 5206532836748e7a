/*
 * A stub is named after the relocation of the slot that it jumps through. Counting stubs instead
 * goes wrong with each linker's own layout.
 */
#include "config.h"

#include <string.h>

#include "symbols/binary.h"
#include "symbols/elf_symbols.h"

struct stub {
	const uint8_t *code;
	size_t size;
	uint64_t address;
	uint64_t got; /* what i386 code keeps in %ebx */
};

struct architecture {
	unsigned machine;
	unsigned slot_relocations[2];
	unsigned stub_size;
	uint64_t (*find_slot)(const struct stub *stub); /* 0 if it jumps through none */
};

static uint32_t word_at(const uint8_t *code)
{
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return GUINT32_FROM_LE(word);
}

static uint64_t sign_extend(uint64_t value, unsigned bits)
{
	const uint64_t sign = UINT64_C(1) << (bits - 1);

	return (value ^ sign) - sign;
}

/* Where the indirect jump starts, past any endbr, mov of an index, and bnd prefix; or NULL. */
static const uint8_t *x86_jump(const struct stub *stub)
{
	const uint8_t *end = stub->code + stub->size;
	const uint8_t *at = stub->code;

	while (end - at >= 6 && at[0] != 0xff) {
		if (at[0] == 0xf3)
			at += 4;
		else if (at[0] == 0xb9)
			at += 5;
		else if (at[0] == 0x41 && at[1] == 0xbb)
			at += 6;
		else if (at[0] == 0xf2)
			at++;
		else
			return NULL;
	}
	return end - at >= 6 ? at : NULL;
}

static uint64_t x86_64_slot(const struct stub *stub)
{
	const uint8_t *jump = x86_jump(stub);

	if (!jump || jump[1] != 0x25)
		return 0;
	return stub->address + (uint64_t)(jump + 6 - stub->code) +
	       sign_extend(word_at(jump + 2), 32);
}

static uint64_t i386_slot(const struct stub *stub)
{
	const uint8_t *jump = x86_jump(stub);

	if (!jump || (jump[1] != 0x25 && jump[1] != 0xa3))
		return 0;
	return (uint32_t)(word_at(jump + 2) + (jump[1] == 0xa3 ? stub->got : 0));
}

/* adrp x16, page; ldr x17, [x16, offset] */
static uint64_t aarch64_slot(const struct stub *stub)
{
	const uint32_t adrp = word_at(stub->code);
	const uint32_t load = word_at(stub->code + 4);
	const uint64_t pages = sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);

	if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
		return 0;
	return (stub->address & ~UINT64_C(0xfff)) + (pages << 12) +
	       (uint64_t)(load >> 10 & 0xfff) * 8;
}

/* auipc t3, high; ld t3, low(t3) */
static uint64_t riscv_slot(const struct stub *stub)
{
	const uint32_t auipc = word_at(stub->code);

	if ((auipc & 0xfff) != 0xe17)
		return 0;
	return stub->address + sign_extend(auipc & 0xfffff000, 32) +
	       sign_extend(word_at(stub->code + 4) >> 20, 12);
}

static const struct architecture architectures[] = {
	{ EM_X86_64, { R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT }, 16, x86_64_slot },
	{ EM_386, { R_386_JMP_SLOT, R_386_GLOB_DAT }, 16, i386_slot },
	{ EM_AARCH64, { R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT }, 16, aarch64_slot },
	{ EM_RISCV, { R_RISCV_JUMP_SLOT, R_RISCV_JUMP_SLOT }, 16, riscv_slot },
};

struct plt {
	Elf *elf;
	const struct architecture *architecture;
	GHashTable *targets; /* a slot's address to the name that is bound there */
};

static bool read_relocation(Elf_Data *data, unsigned section_type, int index, GElf_Rela *out)
{
	GElf_Rel plain;

	if (section_type == SHT_RELA)
		return gelf_getrela(data, index, out);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*out = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
	return true;
}

static void collect_targets(struct plt *plt, Elf_Scn *section, const GElf_Shdr *header)
{
	const unsigned *wanted = plt->architecture->slot_relocations;
	Elf_Scn *symbol_section = elf_getscn(plt->elf, header->sh_link);
	Elf_Data *relocations = elf_getdata(section, NULL);
	Elf_Data *symbols = elf_getdata(symbol_section, NULL);
	GElf_Shdr symbol_header;
	GElf_Rela relocation;
	GElf_Sym symbol;

	if (!gelf_getshdr(symbol_section, &symbol_header))
		return;
	for (int i = 0; read_relocation(relocations, header->sh_type, i, &relocation); i++) {
		const uint64_t type = GELF_R_TYPE(relocation.r_info);

		if ((type == wanted[0] || type == wanted[1]) &&
		    gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
			g_hash_table_insert(
				plt->targets, g_memdup2(&relocation.r_offset, sizeof(uint64_t)),
				elf_strptr(plt->elf, symbol_header.sh_link, symbol.st_name));
	}
}

/* Stubs that are never bound lazily are half as long, unless they start with endbr. */
static size_t stub_size(const struct plt *plt, const char *name, const uint8_t *code)
{
	const bool is_short = !strcmp(name, ".plt.got") && code[0] == 0xff &&
			      (code[6] == 0x66 || code[6] == 0xcc || code[6] == 0x90);

	return is_short ? 8 : plt->architecture->stub_size;
}

static void add_stubs(struct symtab *table, const struct plt *plt, const char *name)
{
	GElf_Shdr header;
	GElf_Shdr got;
	const Elf_Data *data = elf_rawdata(section_named(plt->elf, name, &header), NULL);

	if (!data || !data->d_buf || data->d_size < 8)
		return;

	struct stub stub = { .size = stub_size(plt, name, data->d_buf) };

	if (section_named(plt->elf, ".got.plt", &got) || section_named(plt->elf, ".got", &got))
		stub.got = got.sh_addr;
	for (size_t at = 0; at + stub.size <= data->d_size; at += stub.size) {
		stub.code = (const uint8_t *)data->d_buf + at;
		stub.address = header.sh_addr + at;

		const uint64_t slot = plt->architecture->find_slot(&stub);
		const char *target = g_hash_table_lookup(plt->targets, &slot);

		if (!target || !*target)
			continue;

		g_autofree char *text = g_strconcat(target, "@plt", NULL);

		/* Outranks mold's own "name$plt". */
		symtab_add(table, stub.address, stub.address + stub.size, text, strlen(text),
			   symbol_rank("", 0, STB_GLOBAL, false));
	}
}

static const struct architecture *architecture_of(Elf *elf)
{
	GElf_Ehdr file;

	for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
		if (gelf_getehdr(elf, &file) && architectures[i].machine == file.e_machine)
			return &architectures[i];
	return NULL;
}

void elf_add_plt(struct symtab *table, Elf *elf)
{
	struct plt plt = { .elf = elf, .architecture = architecture_of(elf) };
	GElf_Shdr header;

	if (!plt.architecture)
		return;
	plt.targets = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
		    (header.sh_type == SHT_RELA || header.sh_type == SHT_REL))
			collect_targets(&plt, section, &header);
	add_stubs(table, &plt, ".plt");
	add_stubs(table, &plt, ".plt.sec");
	add_stubs(table, &plt, ".plt.got");
	g_hash_table_unref(plt.targets);
}
