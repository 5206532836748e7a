/*
 * Names for addresses, and never a wrong one: a file lends its names only if nothing rules it out.
 *
 * One of these serves all the models of one recording, which may still be growing. Files are read
 * on first need and kept, misses too. Text that comes back is not escaped and, unless said
 * otherwise, lasts until symbols_free().
 */
#pragma once

#include "base/progress.h"
#include "model/sample.h"

struct symbols_options {
	const char *symfs;    /* a directory that stands for the recorded machine's root, or NULL */
	bool debuginfod;      /* may ask the servers in DEBUGINFOD_URLS */
	GPtrArray *perf_maps; /* of "PID=FILE"; may be NULL */
};

/* Whether @text has the form PID=FILE. Fails with ERROR_USAGE. */
bool symbols_check_perf_map_option(const char *text, GError **error);

struct symbols;

/* Reads nothing yet. Borrows both, which may be NULL; @progress follows slow reading. */
struct symbols *symbols_new(const struct symbols_options *options, const struct progress *progress);
void symbols_free(struct symbols *symbols);

/* Files. */

/* Whether some file is the one that was mapped. Those after VERDICT_UNVERIFIED lend no names. */
enum verdict {
	VERDICT_PROVED,     /* it has the build-id that the map's own record gives */
	VERDICT_UNVERIFIED, /* all that can be checked agrees */
	VERDICT_DIFFERENT,  /* another build-id, inode, generation or layout */
	VERDICT_CHANGED,    /* since the map was made */
	VERDICT_UNRELATED, /* nothing ties it to the recording, as when that is another machine's */
	VERDICT_MISSING,   /* or deleted */
	VERDICT_UNREADABLE,  /* or no regular file */
	VERDICT_NOT_ON_DISK, /* there never was a file: anonymous memory, a memfd, [vvar] */
};

enum name_source {
	SOURCE_NONE,
	SOURCE_PATH, /* the file at the recorded path */
	SOURCE_SYMFS,
	SOURCE_PROCESS, /* the file as the running process sees it, through /proc */
	SOURCE_CACHE,   /* perf's build-id cache */
	SOURCE_DEBUG_FILE,
	SOURCE_DEBUGINFOD,
	SOURCE_RUNNING_KERNEL, /* its kallsyms or its vdso */
	SOURCE_PERF_MAP,
	SOURCE_RECORD, /* a KSYMBOL record */
};

enum build_id_origin {
	BUILD_ID_UNKNOWN,
	BUILD_ID_OF_RECORD, /* the map's own */
	BUILD_ID_OF_HEADER, /* of what lay at the path when recording ended */
	BUILD_ID_OF_FILE,   /* read from the file that was accepted */
};

struct build_id_text {
	char hex[2 * BUILD_ID_MAX + 1];
};

struct build_id_text build_id_text(const struct build_id *id);

struct judgement {
	enum verdict on_disk;    /* of the file at the recorded path, under --symfs if given */
	enum verdict verdict;    /* of the file that was accepted; on_disk if none was */
	enum name_source source; /* where that one was found */
	const char *opened;      /* its path; NULL if none was accepted */
	const char *explanation; /* translated sentences: how all this is known */
	struct build_id build_id;
	enum build_id_origin build_id_origin;
};

/* Reads no symbol table. A file rewritten in place can be right for its later maps only. */
const struct judgement *symbols_judge_map(struct symbols *symbols, struct model *model, map_id map);

/* The same for the file's first map, which is the one that a change rules out first. */
const struct judgement *symbols_judge_file(struct symbols *symbols, struct model *model,
					   file_id file);

static inline bool verdict_accepts(enum verdict verdict)
{
	return verdict <= VERDICT_UNVERIFIED;
}

/* Perf map files, in which JIT runtimes name their code. */

/* Whether a runtime may have written the code in @map. */
bool symbols_may_be_jit(struct symbols *symbols, const struct model *model, map_id map);

enum perf_map_state {
	PERF_MAP_READ,
	PERF_MAP_MISSING,
	PERF_MAP_UNREADABLE,
	PERF_MAP_STALE, /* of an earlier process with that pid, or of another machine's */
};

struct perf_map_status {
	enum perf_map_state state;
	const char *path; /* that was read, or tried */
	size_t entries;
	size_t bad_lines;
};

/* Of @task's process. For a map, ask about model_map_origin(): a fork inherits the file. */
struct perf_map_status symbols_perf_map(struct symbols *symbols, struct model *model, task_id task);

/* Addresses to names. */

/* If there are samples in the kernel, starts to read its symbols on another core. */
void symbols_expect_kernel(struct symbols *symbols, const struct model *model);

/*
 * Between these two, an address gets no name rather than wait for the kernel's list. The second
 * tells whether that happened, and so whether to ask again soon.
 */
void symbols_begin_haste(struct symbols *symbols);
bool symbols_end_haste(struct symbols *symbols);

enum trust {
	TRUST_NONE, /* there is no name */
	TRUST_PROVED,
	TRUST_UNVERIFIED,
	TRUST_INFERRED,  /* anonymous code, named as the file's text that it took the place of */
	TRUST_AMBIGUOUS, /* the perf map file has other names too; this is its last */
};

enum nameless {
	NAMELESS_NOT,
	NAMELESS_NO_OWNER,
	NAMELESS_NO_FILE,     /* memory that no file describes */
	NAMELESS_REFUSED,     /* no file was accepted: see symbols_judge_map() */
	NAMELESS_NOT_ELF,     /* or damaged */
	NAMELESS_NO_SYMBOL,   /* none covers the address, as in a stripped file */
	NAMELESS_NO_PERF_MAP, /* JIT code: see symbols_perf_map() */
	NAMELESS_NOT_LISTED,  /* in the perf map file */
};

struct name {
	const char *text; /* bare and demangled, or NULL; one pointer for each symbol */
	uint64_t offset;  /* from the symbol's start */
	enum trust trust;
	enum nameless nameless;
	enum name_source source;
	map_id map; /* whose file was asked: the owner or, if inferred, the map that it covered */
};

/* Fit for millions of calls. */
struct name symbols_name(struct symbols *symbols, struct model *model,
			 const struct location *location);

/* Appends @function; if it is long, with <...> in place of its template arguments. */
void function_append(GString *out, const char *function);

/* The same, then an offset as in "hot+0x3", and the trust in brackets if inferred or ambiguous. */
void name_append(GString *out, const struct name *name);

/* A place in the source. What is not known is NULL or 0. */
struct source_frame {
	const char *function;
	const char *file;
	unsigned line;
};

/* The file offset that @piece shows at @address. */
uint64_t piece_file_offset(const struct model *model, const struct piece *piece, uint64_t address);

/* From an address to the ELF address: file_offset - segment_offset + segment_address. */
struct address_sum {
	bool has_file_offset;
	bool has_segment; /* and so all that follows */
	uint64_t file_offset;
	unsigned segment; /* its index among the program headers */
	uint64_t segment_offset;
	uint64_t segment_address;
	uint64_t elf_address;
	uint64_t load_bias; /* the address less the ELF address */
};

struct resolution {
	struct name name;
	struct address_sum sum;
	const char *linkage_name; /* as the symbol table has it */
	const char *table;        /* the path of the file that the name was read from */
	const char *no_lines;     /* translated: why debug information cannot be used; or NULL */
	GPtrArray *other_names;   /* of const char *: its rivals if ambiguous, else its aliases */
	GArray *frames; /* of struct source_frame: inlined functions, innermost first, then the real
			   one */
};

/* All that is known of one address. The first call for a file reads its debug information. */
void symbols_resolve(struct symbols *symbols, struct model *model, const struct location *location,
		     struct resolution *out);
void resolution_clear(struct resolution *resolution);

/* Names to addresses, among the group's maps at @event, those that it lost, then the kernel's. */

enum presence {
	NAME_UNKNOWN,
	NAME_CANCELLED, /* the search was, and the error says so */
	NAME_PRESENT,
	NAME_GONE, /* the address is the one that it had */
};

/* @name is bare or mangled. If several files define it, the program comes before its libraries. */
enum presence symbols_find(struct symbols *symbols, struct model *model, group_id group,
			   event_id event, const char *name, uint64_t *address, GError **error);

/*
 * Up to @limit names, of const char *, that start with @prefix: sorted, each once. None if
 * cancelled.
 */
GPtrArray *symbols_complete(struct symbols *symbols, struct model *model, group_id group,
			    event_id event, const char *prefix, unsigned limit);

/* Words. A key is what JSON says, such as "unverified"; the others are translated. */

const char *verdict_key(enum verdict verdict);
const char *verdict_text(enum verdict verdict);
const char *trust_key(enum trust trust); /* NULL for TRUST_NONE */
const char *trust_text(enum trust trust);
const char *name_source_key(enum name_source source); /* NULL for SOURCE_NONE */
const char *name_source_text(enum name_source source);
const char *nameless_key(enum nameless nameless); /* NULL for NAMELESS_NOT */

/* Why @name has no text, as translated sentences, for the caller to free. */
char *symbols_explain_nameless(struct symbols *symbols, struct model *model,
			       const struct name *name);
