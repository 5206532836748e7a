/* What an accepted binary holds, together with its separate debug file. All is read once. */
#pragma once

#include "base/progress.h"
#include "symbols/lines.h"

/* Where files are sought. */
struct library {
	struct shelf *shelf;
	const char *symfs; /* or NULL */
	GPtrArray *caches; /* the roots of perf's build-id caches */
	bool may_download;
	const struct progress *progress; /* of downloads and DWARF; or NULL */
	struct downloader *downloader;
};

void library_init(struct library *library, const char *symfs, bool may_download);
void library_clear(struct library *library);

/* The path of @leaf ("elf", "kallsyms" ...) in perf's cache, for the caller to free; or NULL. */
char *library_cache_path(const struct library *library, const struct build_id *id,
			 const char *recorded_path, const char *leaf);

/* Whether perf's cache has a link to this very file under a build-id that it no longer has. */
bool library_saw_other_contents(const struct library *library, const struct binary *binary);

/* The file at @path, if it has build-id @id. */
struct binary *library_open_matching(struct library *library, const char *path,
				     const struct build_id *id);

/* The debug file with this build-id, wherever it is; or NULL. */
struct binary *library_debug_file(struct library *library, const struct build_id *id);

/* The program with this build-id, from debuginfod if that is allowed; or NULL. */
struct binary *library_download_program(struct library *library, const struct build_id *id);

/* Never NULL. @recorded_path is one of the places beside which a debug link is followed. */
struct symtab *contents_table(struct library *library, struct binary *binary,
			      const char *recorded_path);
struct lines *contents_lines(struct library *library, struct binary *binary,
			     const char *recorded_path);
