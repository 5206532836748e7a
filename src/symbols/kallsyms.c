#include "config.h"

#include <elf.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/thread.h"
#include "symbols/disk.h"
#include "symbols/kallsyms.h"

enum {
	READ_SIZE = 4096, /* what the kernel gives at most */
	BLOCK_SIZE = 16384,
};

/* "ffffffff81000000 T name", and then "\t[module]" if it is a module's. */
struct entry {
	uint64_t address;
	char type;
	const char *name;
	size_t length;
	const char *module; /* with its brackets; NULL for the kernel's own */
};

/* Whole lines, with all names of each address. The last is the next block's first, as a bound. */
struct block {
	GString *text;
	uint64_t start; /* the highest of all, if it has only modules' symbols */
	bool is_last;
	struct symtab *table; /* of the kernel's own, on first need */
};

struct reader {
	int fd;
	GString *rest;
};

struct kallsyms {
	GThread *thread;
	struct reader reader; /* the thread's */
	atomic_bool stop;
	GAsyncQueue *arrivals;
	GPtrArray *blocks;  /* taken from those */
	GHashTable *tables; /* by "[module]", or by "" */
};

static bool parse_line(const char *line, struct entry *out)
{
	const char *end = strchrnul(line, '\n');
	char *at;

	/* A line with no end may have been cut anywhere. */
	if (!*end || !g_ascii_isxdigit(*line))
		return false;
	out->address = strtoull(line, &at, 16);
	if (at[0] != ' ' || !g_ascii_isalpha(at[1]) || at[2] != ' ')
		return false;
	out->type = at[1];
	out->name = at + 3;
	out->length = strcspn(out->name, "\t\r\n ");
	out->module = memchr(out->name + out->length, '[', end - (out->name + out->length));
	return out->length;
}

/* Moves @line past the next entry. False if there is none. */
static bool next_entry(const char **line, struct entry *out)
{
	for (const char *end; (end = strchr(*line, '\n'));) {
		const bool is_entry = parse_line(*line, out);

		*line = end + 1;
		if (is_entry)
			return true;
	}
	return false;
}

/* Arm marks stretches of code and data with $x, $d and the like. */
static bool names_an_address(const struct entry *entry)
{
	return entry->address && g_ascii_tolower(entry->type) != 'a' && entry->name[0] != '$';
}

static bool is_named(const struct entry *entry, const char *name)
{
	return entry->length == strlen(name) && !memcmp(entry->name, name, entry->length);
}

static const char *line_before(const GString *text, const char *line)
{
	const char *end = line > text->str ? memrchr(text->str, '\n', line - 1 - text->str) : NULL;

	return end ? end + 1 : text->str;
}

/* The last line that can start a block, or else the first. Hidden addresses are all 0. */
static const char *last_cut(const GString *text)
{
	const char *line = line_before(text, text->str + text->len);
	struct entry before;
	struct entry entry;

	for (; line > text->str; line = line_before(text, line))
		if (parse_line(line, &entry) && parse_line(line_before(text, line), &before) &&
		    (!entry.address ||
		     (names_an_address(&entry) && before.address != entry.address)))
			break;
	return line;
}

static struct reader reader_open(const char *path)
{
	struct disk_status status;

	return (struct reader){ disk_open(path, &status), g_string_new(NULL) };
}

static void reader_close(const struct reader *reader)
{
	if (reader->fd >= 0)
		close(reader->fd);
	g_string_free(reader->rest, TRUE);
}

/* False if the file ends before @text has @size bytes. */
static bool read_up_to(int fd, GString *text, size_t size)
{
	char bytes[READ_SIZE];

	for (ssize_t got; text->len < size; g_string_append_len(text, bytes, got))
		if ((got = read(fd, bytes, MIN(sizeof bytes, size - text->len))) <= 0)
			return false;
	return true;
}

static struct block *read_block(const struct reader *reader)
{
	struct block *block = g_new0(struct block, 1);
	GString *text = block->text = g_string_sized_new(BLOCK_SIZE - 1);
	struct entry first;

	g_string_append_len(text, reader->rest->str, (gssize)reader->rest->len);
	for (size_t size = MAX(BLOCK_SIZE - 1, 2 * text->len);; size *= 2) {
		block->is_last = !read_up_to(reader->fd, text, size);
		if (block->is_last)
			break;

		const char *cut = last_cut(text);

		if (cut > text->str) {
			g_string_assign(reader->rest, cut);
			g_string_truncate(text, strchrnul(cut, '\n') + 1 - text->str);
			break;
		}
	}
	block->start = next_entry(&(const char *){ text->str }, &first) && !first.module
			       ? first.address
			       : UINT64_MAX;
	return block;
}

static void block_free(void *data)
{
	struct block *block = data;

	g_string_free(block->text, TRUE);
	symtab_free(block->table);
	g_free(block);
}

static void *read_blocks(void *data)
{
	struct kallsyms *kallsyms = data;

	for (bool ended = false; !ended && !kallsyms->stop;) {
		struct block *block = read_block(&kallsyms->reader);

		ended = block->is_last;
		g_async_queue_push(kallsyms->arrivals, block);
	}
	return NULL;
}

struct kallsyms *kallsyms_open(const char *path)
{
	struct kallsyms *kallsyms = g_new0(struct kallsyms, 1);

	kallsyms->reader = reader_open(path);
	kallsyms->arrivals = g_async_queue_new_full(block_free);
	kallsyms->blocks = g_ptr_array_new_with_free_func(block_free);
	kallsyms->tables =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)symtab_free);
	kallsyms->thread = start_deaf_thread("kallsyms", read_blocks, kallsyms);
	return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	kallsyms->stop = true;
	g_thread_join(kallsyms->thread);
	reader_close(&kallsyms->reader);
	g_async_queue_unref(kallsyms->arrivals);
	g_ptr_array_unref(kallsyms->blocks);
	g_hash_table_unref(kallsyms->tables);
	g_free(kallsyms);
}

static struct block *block_at(const struct kallsyms *kallsyms, unsigned index)
{
	return kallsyms->blocks->pdata[index];
}

/* Takes blocks until one starts above @address, or there are no more. False if it has to wait. */
static bool take_past(const struct kallsyms *kallsyms, uint64_t address,
		      void *(*take)(GAsyncQueue *))
{
	GPtrArray *blocks = kallsyms->blocks;

	while (!blocks->len || (!block_at(kallsyms, blocks->len - 1)->is_last &&
				block_at(kallsyms, blocks->len - 1)->start <= address)) {
		struct block *block = take(kallsyms->arrivals);

		if (!block)
			return false;
		g_ptr_array_add(blocks, block);
	}
	return true;
}

bool kallsyms_is_ready(struct kallsyms *kallsyms, const char *module, uint64_t address)
{
	return take_past(kallsyms, module ? UINT64_MAX : address, g_async_queue_try_pop);
}

static void add_entry(struct symtab *table, const struct entry *entry)
{
	const char type = g_ascii_tolower(entry->type);
	const unsigned binding = type == 'w'           ? STB_WEAK
				 : type == entry->type ? STB_LOCAL
						       : STB_GLOBAL;
	const bool is_code = type == 't' || type == 'w';
	/* These mark where code ends, and name nothing. */
	const bool is_end = is_named(entry, "_etext") || is_named(entry, "_einittext");

	if (names_an_address(entry))
		symtab_add_label(table, entry->address,
				 is_code && !is_end ? UINT64_MAX : entry->address + 1, entry->name,
				 entry->length,
				 symbol_rank(entry->name, entry->length, binding, !is_code));
}

/* @module has its brackets, and is empty for the kernel's own. */
static void add_block(struct symtab *table, const struct block *block, const char *module)
{
	struct entry entry;

	if (!strstr(block->text->str, module))
		return;
	for (const char *line = block->text->str; next_entry(&line, &entry);)
		if (*module ? entry.module && !strncmp(entry.module, module, strlen(module))
			    : !entry.module)
			add_entry(table, &entry);
}

/* Nothing says where the last symbol ends, and a copy may have been cut short. */
static void end_last_symbols(const struct symtab *table)
{
	for (size_t i = symtab_size(table); i-- && symtab_at(table, i)->end == UINT64_MAX;)
		symtab_at(table, i)->end = symtab_at(table, i)->start + 1;
}

static struct symtab *parse_blocks(const struct kallsyms *kallsyms, unsigned first, unsigned count,
				   const char *module)
{
	struct symtab *table = symtab_new();

	for (unsigned i = first; i < first + count; i++)
		add_block(table, block_at(kallsyms, i), module);
	symtab_seal(table);
	if (!*module)
		end_last_symbols(table);
	return table;
}

struct symtab *kallsyms_table(struct kallsyms *kallsyms, const char *module)
{
	g_autofree char *key = module ? g_strdup_printf("[%s]", module) : g_strdup("");
	struct symtab *table = g_hash_table_lookup(kallsyms->tables, key);

	if (table)
		return table;
	take_past(kallsyms, module ? UINT64_MAX : UINT64_MAX - 1, g_async_queue_pop);
	table = parse_blocks(kallsyms, 0, kallsyms->blocks->len, key);
	g_hash_table_insert(kallsyms->tables, g_steal_pointer(&key), table);
	return table;
}

struct symtab *kallsyms_table_at(struct kallsyms *kallsyms, uint64_t address)
{
	unsigned low = 0;

	take_past(kallsyms, address, g_async_queue_pop);
	for (unsigned left = kallsyms->blocks->len; left > 1; left -= left / 2)
		if (block_at(kallsyms, low + left / 2)->start <= address)
			low += left / 2;

	struct block *block = block_at(kallsyms, low);

	if (!block->table)
		block->table = parse_blocks(kallsyms, low, 1, "");
	return block->table;
}

uint64_t kallsyms_address(const char *path, const char *name)
{
	const struct reader reader = reader_open(path);
	struct entry entry;
	bool found = false;

	for (bool ended = false; !found && !ended;) {
		struct block *block = read_block(&reader);

		for (const char *line = block->text->str; !found && next_entry(&line, &entry);)
			found = !entry.module && is_named(&entry, name);
		ended = block->is_last;
		block_free(block);
	}
	reader_close(&reader);
	return found ? entry.address : 0;
}

bool kallsyms_reaches(const char *path, uint64_t address)
{
	const struct reader reader = reader_open(path);
	struct entry entry;
	bool reaches = false;

	lseek(reader.fd, -READ_SIZE, SEEK_END);
	read_up_to(reader.fd, reader.rest, READ_SIZE);
	for (const char *line = reader.rest->str; next_entry(&line, &entry);)
		reaches = entry.module || entry.address >= address;
	reader_close(&reader);
	return reaches;
}
