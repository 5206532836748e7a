#include "config.h"

#include <elf.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/thread.h"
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
	char buffer[16384]; /* for /proc, stdio would take 1,024 bytes at a time */
};

struct kallsyms {
	char *path;
	GThread *thread;    /* NULL once it has been waited for */
	GAsyncQueue *ready; /* carries the kernel's own table, which comes before the modules' */
	struct symtab *kernel;
	GHashTable *modules; /* tables by name; the thread's, while there is one */
	atomic_bool stop;
};

static void reader_open(struct reader *reader, const char *path)
{
	struct disk_status status;
	const int fd = disk_open(path, &status);

	*reader = (struct reader){ .file = fd < 0 ? NULL : fdopen(fd, "r") };
	if (reader->file)
		setbuffer(reader->file, reader->buffer, sizeof reader->buffer);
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

static struct symtab *table_of_module(const struct kallsyms *kallsyms, const char *name)
{
	struct symtab *table = g_hash_table_lookup(kallsyms->modules, name);

	if (!table)
		g_hash_table_insert(kallsyms->modules, g_strdup(name), table = symtab_new());
	return table;
}

static void seal_module(void *name G_GNUC_UNUSED, void *table, void *data G_GNUC_UNUSED)
{
	symtab_seal(table);
}

/* Nothing says where the last symbol ends, and a copy may have been cut short. */
static void seal_kernel(struct symtab *table)
{
	symtab_seal(table);
	for (size_t i = symtab_size(table); i-- && symtab_at(table, i)->end == UINT64_MAX;)
		symtab_at(table, i)->end = symtab_at(table, i)->start + 1;
}

static void *read_tables(void *data)
{
	struct kallsyms *kallsyms = data;
	struct symtab *kernel = symtab_new();
	struct reader reader;
	struct entry entry;
	bool more;

	reader_open(&reader, kallsyms->path);
	while ((more = reader_next(&reader, &entry)) && !entry.module && !kallsyms->stop)
		add_entry(kernel, &entry);
	seal_kernel(kernel);
	g_async_queue_push(kallsyms->ready, kernel);
	for (; more && !kallsyms->stop; more = reader_next(&reader, &entry))
		if (entry.module)
			add_entry(table_of_module(kallsyms, entry.module), &entry);
	g_hash_table_foreach(kallsyms->modules, seal_module, NULL);
	reader_close(&reader);
	return NULL;
}

struct kallsyms *kallsyms_open(const char *path)
{
	struct kallsyms *kallsyms = g_new0(struct kallsyms, 1);

	kallsyms->path = g_strdup(path);
	kallsyms->ready = g_async_queue_new_full((GDestroyNotify)symtab_free);
	kallsyms->modules =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)symtab_free);
	kallsyms->thread = start_deaf_thread("kallsyms", read_tables, kallsyms);
	return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	kallsyms->stop = true;
	g_clear_pointer(&kallsyms->thread, g_thread_join);
	g_hash_table_unref(kallsyms->modules);
	symtab_free(kallsyms->kernel);
	g_async_queue_unref(kallsyms->ready);
	g_free(kallsyms->path);
	g_free(kallsyms);
}

struct symtab *kallsyms_table(struct kallsyms *kallsyms, const char *module)
{
	if (module) {
		g_clear_pointer(&kallsyms->thread, g_thread_join);
		return table_of_module(kallsyms, module);
	}
	if (!kallsyms->kernel)
		kallsyms->kernel = g_async_queue_pop(kallsyms->ready);
	return kallsyms->kernel;
}

uint64_t kallsyms_address(const char *path, const char *name)
{
	struct reader reader;
	struct entry entry;
	bool found = false;

	reader_open(&reader, path);
	while (!found && reader_next(&reader, &entry))
		found = !entry.module && !strcmp(entry.name, name);
	reader_close(&reader);
	return found ? entry.address : 0;
}
