#include "config.h"

#include <lzma.h>
#include <string.h>

#include "symbols/binary.h"
#include "symbols/elf_symbols.h"

enum {
	VERSION_HIDDEN = 0x8000,
	MINI_SIZE_MAX = 1 << 28,
};

struct symbol_section {
	Elf *elf;
	GElf_Ehdr file;
	GElf_Shdr header;
	Elf_Data *symbols;
	Elf_Data *versions;
	size_t only_section; /* 0 for all */
};

static Elf_Data *data_of_type(Elf *elf, unsigned type, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) && header->sh_type == type)
			return elf_getdata(section, NULL);
	return NULL;
}

static bool names_an_address(const struct symbol_section *from, const GElf_Sym *symbol,
			     const char *name)
{
	const unsigned type = GELF_ST_TYPE(symbol->st_info);

	if (!name || !*name || symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE ||
	    (from->only_section && symbol->st_shndx != from->only_section))
		return false;
	/* Arm and RISC-V mark stretches of code and data with $x, $d and the like. */
	if (type == STT_NOTYPE)
		return name[0] != '$' && name[0] != '.';
	return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
}

/* A label lasts at most to the end of its section, and only if the table lists all that follows. */
static uint64_t label_limit(const struct symbol_section *from, const GElf_Sym *symbol,
			    uint64_t start)
{
	GElf_Shdr section;

	if (!gelf_getshdr(elf_getscn(from->elf, symbol->st_shndx), &section) ||
	    start - section.sh_addr >= section.sh_size)
		return start;
	if (from->header.sh_type == SHT_DYNSYM || !(section.sh_flags & SHF_EXECINSTR))
		return start + 1;
	return section.sh_addr + section.sh_size;
}

static bool is_loaded(const struct symbol_section *from, const GElf_Sym *symbol)
{
	GElf_Shdr section;

	return gelf_getshdr(elf_getscn(from->elf, symbol->st_shndx), &section) &&
	       section.sh_flags & SHF_ALLOC;
}

static void add_symbol(struct symtab *table, const struct symbol_section *from, int index,
		       const GElf_Sym *symbol)
{
	const char *name = elf_strptr(from->elf, from->header.sh_link, symbol->st_name);
	GElf_Versym version = 0;
	uint64_t start = symbol->st_value;

	if (!names_an_address(from, symbol, name) || !is_loaded(from, symbol))
		return;
	/* The lowest bit says that the function is Thumb code. */
	if (from->file.e_machine == EM_ARM && GELF_ST_TYPE(symbol->st_info) == STT_FUNC)
		start &= ~UINT64_C(1);
	if (from->versions)
		gelf_getversym(from->versions, index, &version);

	const size_t length = 1 + strcspn(name + 1, "@");
	const bool is_obscure = version & VERSION_HIDDEN ||
				(name[length] && name[length + 1] != '@') ||
				g_str_has_prefix(name, "__GI_");
	const uint32_t rank = symbol_rank(name, length, GELF_ST_BIND(symbol->st_info), is_obscure);

	if (symbol->st_size)
		symtab_add(table, start, start + symbol->st_size, name, length, rank);
	else
		symtab_add_label(table, start, label_limit(from, symbol, start), name, length,
				 rank);
}

bool elf_add_symbols(struct symtab *table, Elf *elf, unsigned section_type)
{
	struct symbol_section from = { .elf = elf };
	GElf_Shdr other;
	GElf_Sym symbol;

	from.symbols = data_of_type(elf, section_type, &from.header);
	if (!from.symbols || !gelf_getehdr(elf, &from.file))
		return false;
	if (section_type == SHT_DYNSYM)
		from.versions = data_of_type(elf, SHT_GNU_versym, &other);
	if (from.file.e_type == ET_REL) {
		from.only_section = elf_ndxscn(section_named(elf, ".text", &other));
		if (!from.only_section)
			return false;
	}
	for (int i = 1; gelf_getsym(from.symbols, i, &symbol); i++)
		add_symbol(table, &from, i, &symbol);
	return true;
}

static GByteArray *decompress_xz(const Elf_Data *packed)
{
	g_autoptr(GByteArray) plain = g_byte_array_new();
	lzma_stream stream = LZMA_STREAM_INIT;
	lzma_ret result = lzma_stream_decoder(&stream, MINI_SIZE_MAX, 0);
	uint8_t block[1 << 14];

	stream.next_in = packed->d_buf;
	stream.avail_in = packed->d_size;
	while (result == LZMA_OK && plain->len < MINI_SIZE_MAX) {
		stream.next_out = block;
		stream.avail_out = sizeof(block);
		result = lzma_code(&stream, LZMA_FINISH);
		g_byte_array_append(plain, block, (unsigned)(sizeof(block) - stream.avail_out));
	}
	lzma_end(&stream);
	return result == LZMA_STREAM_END ? g_steal_pointer(&plain) : NULL;
}

bool elf_add_mini_symbols(struct symtab *table, Elf *elf)
{
	GElf_Shdr header;
	const Elf_Data *packed = elf_rawdata(section_named(elf, ".gnu_debugdata", &header), NULL);
	g_autoptr(GByteArray) image = packed && packed->d_buf ? decompress_xz(packed) : NULL;
	Elf *mini = image ? elf_memory((char *)image->data, image->len) : NULL;
	const bool found = mini && elf_add_symbols(table, mini, SHT_SYMTAB);

	elf_end(mini);
	return found;
}
