#include "config.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "symbols/disk.h"
#include "symbols/kallsyms.h"

/* "ffffffff81000000 T name", and then "\t[module]" if it is a module's. */
struct entry {
	uint64_t address;
	char type;
	const char *name;
	const char *module;
};

struct reader {
	FILE *file;
	char *line;
	size_t capacity;
};

static struct reader reader_open(const char *path)
{
	struct disk_status status;
	const int fd = disk_open(path, &status);

	return (struct reader){ .file = fd < 0 ? NULL : fdopen(fd, "r") };
}

static void reader_close(struct reader *reader)
{
	if (reader->file)
		fclose(reader->file);
	free(reader->line);
}

static bool parse_entry(char *line, struct entry *out)
{
	char *at;

	out->address = strtoull(line, &at, 16);
	if (at[0] != ' ' || !g_ascii_isalpha(at[1]) || at[2] != ' ')
		return false;
	out->type = at[1];
	out->name = at + 3;
	at += 3 + strcspn(out->name, "\t\r\n ");

	char *module = strchr(at, '[');

	*at = '\0';
	out->module = module ? module + 1 : NULL;
	if (module)
		module[strcspn(module, "]")] = '\0';
	return *out->name;
}

static bool reader_next(struct reader *reader, struct entry *out)
{
	while (reader->file && getline(&reader->line, &reader->capacity, reader->file) > 0)
		if (parse_entry(reader->line, out))
			return true;
	return false;
}

static void add_entry(struct symtab *table, const struct entry *entry)
{
	const size_t length = strlen(entry->name);
	const char type = g_ascii_tolower(entry->type);
	const unsigned binding = type == 'w'           ? STB_WEAK
				 : type == entry->type ? STB_LOCAL
						       : STB_GLOBAL;
	const bool is_code = type == 't' || type == 'w';
	/* These mark where code ends, and name nothing. */
	const bool is_end = !strcmp(entry->name, "_etext") || !strcmp(entry->name, "_einittext");

	if (entry->address && type != 'a' && entry->name[0] != '$')
		symtab_add_label(table, entry->address,
				 is_code && !is_end ? UINT64_MAX : entry->address + 1, entry->name,
				 length, symbol_rank(entry->name, length, binding, !is_code));
}

struct symtab *kallsyms_read(const char *path, const char *module)
{
	struct reader reader = reader_open(path);
	struct symtab *table = symtab_new();
	struct entry entry;

	while (reader_next(&reader, &entry))
		if (!g_strcmp0(entry.module, module))
			add_entry(table, &entry);
	reader_close(&reader);
	symtab_seal(table);
	return table;
}

uint64_t kallsyms_address(const char *path, const char *name)
{
	struct reader reader = reader_open(path);
	struct entry entry;
	bool found = false;

	while (!found && reader_next(&reader, &entry))
		found = !entry.module && !strcmp(entry.name, name);
	reader_close(&reader);
	return found ? entry.address : 0;
}
