/* Finding the file that a map was made of, and ruling out every other. */
#pragma once

#include "symbols/contents.h"
#include "symbols/scene.h"
#include "symbols/symbols.h"

/* What lends its names to some maps of one file. */
struct lender {
	struct judgement judgement;
	const char *path;      /* as recorded, without " (deleted)" */
	struct binary *binary; /* NULL if no file was accepted, or only a kallsyms file */
	const char *kallsyms;  /* the path of the one that was accepted, or NULL */
	const char *module;    /* whose symbols in it count; NULL for the kernel's own */
	struct symtab *table;  /* on first need */
	uint64_t table_shift;  /* kernel code: an address less its value in the table */
	map_id like;           /* the map that it was found for */
	event_id through;      /* the last event that had arrived by then */
};

/* One map whose file is sought. */
struct inquiry {
	struct library *library;
	struct scene *scene;
	GStringChunk *strings; /* for the text in the result */
	const struct model *model;
	map_id map;
	const GArray *namesakes; /* of file_id: all files with this one's path */
};

void judge_file(const struct inquiry *inquiry, struct lender *out);
void judge_vdso(const struct inquiry *inquiry, struct lender *out);
void judge_kernel(const struct inquiry *inquiry, struct lender *out);
void judge_module(const struct inquiry *inquiry, struct lender *out);

/* The first part of judge_kernel(), which opens no vmlinux and downloads nothing. */
bool judge_kernel_by_kallsyms(const struct inquiry *inquiry, struct lender *out);

/* The kernel's vmlinux, or NULL. Sets @shift to an address less its value in that file. */
struct binary *kernel_image(const struct inquiry *inquiry, const struct lender *lender,
			    uint64_t *shift);

/* For the judges. */

static inline const struct map *inquiry_map(const struct inquiry *inquiry)
{
	return model_map(inquiry->model, inquiry->map);
}

static inline const struct file *inquiry_file(const struct inquiry *inquiry)
{
	return model_file(inquiry->model, inquiry_map(inquiry)->file);
}

/* Sets the judgement's build-id to the map's own or else, if @key is given, to the header's. */
void lender_expect(const struct inquiry *inquiry, const char *key, struct lender *lender);

/* Adds a translated sentence to the judgement's explanation. */
void lender_explain(const struct inquiry *inquiry, struct lender *lender, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Takes the file at @path, which is @binary unless that is NULL. */
void lender_accept(const struct inquiry *inquiry, struct lender *lender, enum name_source source,
		   const char *path, struct binary *binary);

/* Says that @path was taken for having the expected build-id. */
void lender_explain_match(const struct inquiry *inquiry, struct lender *lender, const char *path);

/* Takes @binary, if it is not NULL, for having the expected build-id. */
bool lender_accept_match(const struct inquiry *inquiry, struct lender *lender,
			 enum name_source source, struct binary *binary);

/* The copy in perf's cache that has the expected build-id, or NULL. */
struct binary *lender_cached(const struct inquiry *inquiry, const struct lender *lender,
			     const char *leaf);
