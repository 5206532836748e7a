#include "config.h"

#include <elfutils/libdwelf.h>
#include <link.h>
#include <linux/fs.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "symbols/binary.h"
#include "symbols/lines.h"
#include "symbols/symbols.h"

struct shelf {
	GPtrArray *binaries;
	GHashTable *newest; /* by path */
	struct binary *vdso;
};

bool build_id_matches(const struct build_id *a, const struct build_id *b)
{
	const struct build_id left = build_id_from(a->bytes, a->size);
	const struct build_id right = build_id_from(b->bytes, b->size);

	return a->size && b->size && !memcmp(left.bytes, right.bytes, BUILD_ID_MAX);
}

struct build_id_text build_id_text(const struct build_id *id)
{
	struct build_id_text text = { "" };

	for (size_t i = 0; i < MIN(id->size, BUILD_ID_MAX); i++)
		g_snprintf(text.hex + 2 * i, 3, "%02x", id->bytes[i]);
	return text;
}

char *build_id_path(const char *root, const struct build_id *id, const char *suffix)
{
	const struct build_id_text text = build_id_text(id);

	return g_strdup_printf("%s/.build-id/%.2s/%s%s", root, text.hex, text.hex + 2, suffix);
}

Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) &&
		    !g_strcmp0(elf_strptr(elf, names, header->sh_name), name))
			return section;
	return NULL;
}

static void read_segments(struct binary *binary, Elf *elf)
{
	size_t count = 0;
	GElf_Phdr header;

	elf_getphdrnum(elf, &count);
	for (unsigned i = 0; i < MIN(count, PN_XNUM) && gelf_getphdr(elf, (int)i, &header); i++) {
		const struct segment segment = {
			.offset = header.p_offset,
			.address = header.p_vaddr,
			.file_size = header.p_filesz,
			.memory_size = header.p_memsz,
			.index = i,
			.flags = header.p_flags,
		};

		if (header.p_type == PT_LOAD)
			g_array_append_val(binary->segments, segment);
	}
}

/* For the files of an older perf inject --jit, which have no program headers. */
static void take_text_as_segment(struct binary *binary, Elf *elf)
{
	GElf_Shdr text;

	if (!section_named(elf, ".text", &text))
		return;

	const struct segment segment = {
		.offset = text.sh_offset,
		.address = text.sh_addr,
		.file_size = text.sh_size,
		.memory_size = text.sh_size,
		.flags = PF_R | PF_X,
	};

	g_array_append_val(binary->segments, segment);
}

static void read_headers(struct binary *binary, Elf *elf)
{
	GElf_Ehdr header;
	const void *id;

	if (!elf || !gelf_getehdr(elf, &header))
		return;
	binary->is_elf = true;
	binary->is_64_bit = gelf_getclass(elf) == ELFCLASS64;
	binary->type = header.e_type;

	const ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	if (size > 0)
		binary->build_id = build_id_from(id, (size_t)size);
	read_segments(binary, elf);
	if (!binary->segments->len && binary->type != ET_REL)
		take_text_as_segment(binary, elf);
}

static void binary_free(void *data)
{
	struct binary *binary = data;

	lines_free(binary->lines);
	symtab_free(binary->table);
	g_array_unref(binary->segments);
	g_bytes_unref(binary->image);
	g_free(binary->path);
	g_free(binary);
}

static struct binary *shelf_add(struct shelf *shelf, const char *path)
{
	struct binary *binary = g_new0(struct binary, 1);

	binary->path = g_strdup(path);
	binary->segments = g_array_new(FALSE, FALSE, sizeof(struct segment));
	g_ptr_array_add(shelf->binaries, binary);
	return binary;
}

struct shelf *shelf_new(void)
{
	struct shelf *shelf = g_new0(struct shelf, 1);

	elf_version(EV_CURRENT);
	shelf->binaries = g_ptr_array_new_with_free_func(binary_free);
	shelf->newest = g_hash_table_new(g_str_hash, g_str_equal);
	return shelf;
}

void shelf_free(struct shelf *shelf)
{
	g_hash_table_unref(shelf->newest);
	g_ptr_array_unref(shelf->binaries);
	g_free(shelf);
}

static void read_file(struct binary *binary, int fd)
{
	long generation = 0;

	/* Files in /proc claim to be empty, and reading one can consume what it holds. */
	if (!binary->status.size)
		return;
	binary->has_generation = !ioctl(fd, FS_IOC_GETVERSION, &generation);
	memcpy(&binary->generation, &generation, sizeof(binary->generation)); /* an int, in fact */

	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);

	read_headers(binary, elf);
	elf_end(elf);
}

struct binary *shelf_open(struct shelf *shelf, const char *path)
{
	struct binary *binary = g_hash_table_lookup(shelf->newest, path);
	struct disk_status status;

	if (binary && disk_stat(path, &status) && disk_same(&status, &binary->status) &&
	    status.changed == binary->status.changed)
		return binary;

	const int fd = disk_open(path, &status);

	if (fd < 0)
		return NULL;
	binary = shelf_add(shelf, path);
	binary->status = status;
	g_hash_table_replace(shelf->newest, binary->path, binary);
	read_file(binary, fd);
	close(fd);
	return binary;
}

static Elf *begin_image(const struct binary *binary)
{
	size_t size;
	const void *bytes = g_bytes_get_data(binary->image, &size);

	return elf_memory((char *)bytes, size);
}

struct binary *shelf_own_vdso(struct shelf *shelf)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);

	if (shelf->vdso || !header)
		return shelf->vdso;
	shelf->vdso = shelf_add(shelf, "[vdso]");
	shelf->vdso->image = g_bytes_new(header, header->e_shoff + (size_t)header->e_shnum *
									   header->e_shentsize);

	Elf *elf = begin_image(shelf->vdso);

	read_headers(shelf->vdso, elf);
	elf_end(elf);
	return shelf->vdso;
}

bool binary_is_intact(const struct binary *binary)
{
	struct disk_status status;

	return binary->image ||
	       (disk_stat(binary->path, &status) && disk_same(&status, &binary->status));
}

static bool has_same_build_id(const struct binary *binary, Elf *elf)
{
	const void *bytes;
	const ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	if (size <= 0)
		return !binary->build_id.size;

	const struct build_id id = build_id_from(bytes, (size_t)size);

	return build_id_matches(&id, &binary->build_id);
}

bool binary_begin(const struct binary *binary, struct reading *out)
{
	struct disk_status status;

	*out = (struct reading){ .fd = -1 };
	if (!binary->is_elf)
		return false;
	if (binary->image) {
		out->elf = begin_image(binary);
		return out->elf;
	}
	out->fd = disk_open(binary->path, &status);
	if (out->fd >= 0 && disk_same(&status, &binary->status))
		out->elf = elf_begin(out->fd, ELF_C_READ_MMAP, NULL);
	if (!out->elf || !has_same_build_id(binary, out->elf))
		reading_end(out);
	return out->elf;
}

void reading_end(struct reading *reading)
{
	elf_end(reading->elf);
	if (reading->fd >= 0)
		close(reading->fd);
	*reading = (struct reading){ .fd = -1 };
}

/* lld and mold map one page of a file several times, so the permissions help to choose. */
static unsigned segment_fit(const struct segment *segment, uint64_t offset, unsigned perms)
{
	const uint64_t within = offset - segment->offset;

	if (offset < segment->offset)
		return 0;
	if (within < segment->file_size)
		return !(segment->flags & PF_X) == !(perms & PERM_EXEC) ? 3 : 1;
	return within < segment->memory_size && perms & PERM_WRITE ? 2 : 0;
}

const struct segment *binary_segment_at(const struct binary *binary, uint64_t offset,
					unsigned perms)
{
	const struct segment *best = NULL;
	unsigned best_fit = 0;

	for (unsigned i = 0; i < binary->segments->len; i++) {
		const struct segment *segment = &g_array_index(binary->segments, struct segment, i);
		const unsigned fit = segment_fit(segment, offset, perms);

		if (fit && fit >= best_fit) {
			best = segment;
			best_fit = fit;
		}
	}
	return best;
}

const struct segment *binary_segment_of(const struct binary *binary, uint64_t address)
{
	for (unsigned i = 0; i < binary->segments->len; i++) {
		const struct segment *segment = &g_array_index(binary->segments, struct segment, i);

		if (address - segment->address < segment->memory_size)
			return segment;
	}
	return NULL;
}
