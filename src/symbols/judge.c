#include "config.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/i18n.h"
#include "symbols/download.h"
#include "symbols/evidence.h"

#define DELETED " (deleted)"

static bool try_candidate(const struct dossier *dossier, struct lender *lender,
			  enum name_source source, struct binary *binary, enum evidence evidence)
{
	if (!verdict_accepts(evidence_verdict(evidence)))
		return false;
	evidence_explain(dossier, evidence, binary, lender);
	lender_accept(dossier->inquiry, lender, source, binary->path, binary);
	return true;
}

static void note_absence(const struct inquiry *inquiry, struct lender *lender, const char *path,
			 int code)
{
	const bool is_missing = code == ENOENT || code == ENOTDIR;

	lender->judgement.on_disk = is_missing ? VERDICT_MISSING : VERDICT_UNREADABLE;
	if (is_missing)
		lender_explain(inquiry, lender, _("%s does not exist."), path);
	else
		/* TRANSLATORS: a path, and a reason such as "Permission denied". */
		lender_explain(inquiry, lender, _("%s cannot be read: %s."), path,
			       disk_strerror(code));
}

/* The file that the user would look at: its verdict is kept and explained either way. */
static bool try_on_disk(const struct dossier *dossier, struct lender *lender)
{
	const struct inquiry *inquiry = dossier->inquiry;
	const char *symfs = inquiry->library->symfs;
	g_autofree char *path = g_build_filename(symfs ?: "", lender->path, NULL);
	struct binary *binary = shelf_open(inquiry->library->shelf, path);

	if (!binary) {
		note_absence(inquiry, lender, path, errno);
		return false;
	}

	const enum evidence evidence =
		symfs ? weigh_supplied(dossier, binary) : weigh_original(dossier, binary);

	lender->judgement.on_disk = evidence_verdict(evidence);
	if (try_candidate(dossier, lender, symfs ? SOURCE_SYMFS : SOURCE_PATH, binary, evidence))
		return true;
	evidence_explain(dossier, evidence, binary, lender);
	return false;
}

static bool try_original(const struct dossier *dossier, struct lender *lender,
			 enum name_source source, const char *path)
{
	struct binary *binary = shelf_open(dossier->inquiry->library->shelf, path);

	return binary &&
	       try_candidate(dossier, lender, source, binary, weigh_original(dossier, binary));
}

/* A process that still runs reaches its container's files, and those that were deleted. */
static bool try_process(const struct dossier *dossier, struct lender *lender)
{
	const struct inquiry *inquiry = dossier->inquiry;
	const struct map *map = inquiry_map(inquiry);
	const int pid =
		model_task(inquiry->model, model_map_origin(inquiry->model, inquiry->map))->pid;

	if (dossier->place != MADE_HERE)
		return false;

	g_autofree char *in_root = g_strdup_printf("/proc/%d/root%s", pid, lender->path);
	/* Unlike map_files, this takes no privilege. */
	g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
	g_autofree char *mapped = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid,
						  map->start, map->end);

	return try_original(dossier, lender, SOURCE_PROCESS, in_root) ||
	       try_original(dossier, lender, SOURCE_PROCESS, mapped) ||
	       try_original(dossier, lender, SOURCE_PROCESS, program);
}

static bool try_cache(const struct dossier *dossier, struct lender *lender)
{
	struct binary *binary = lender_cached(dossier->inquiry, lender, "elf");

	return binary &&
	       try_candidate(dossier, lender, SOURCE_CACHE, binary, weigh_cached(dossier, binary));
}

static bool try_download(const struct dossier *dossier, struct lender *lender)
{
	const struct inquiry *inquiry = dossier->inquiry;

	if (!inquiry->library->may_download || inquiry_file(inquiry)->kind == FILE_JITTED ||
	    !verdict_accepts(evidence_verdict(weigh_build_id(dossier))))
		return false;
	return lender_accept_match(
		inquiry, lender, SOURCE_DEBUGINFOD,
		library_download_program(inquiry->library, &lender->judgement.build_id));
}

static bool try_copies(const struct dossier *dossier, struct lender *lender)
{
	return (dossier->inquiry->library->symfs &&
		try_original(dossier, lender, SOURCE_PATH, lender->path)) ||
	       try_process(dossier, lender) || try_cache(dossier, lender) ||
	       try_download(dossier, lender);
}

static enum place_made place_of(const struct inquiry *inquiry)
{
	const group_id group = model_map_group(inquiry->model, inquiry->map);

	return model_group(inquiry->model, group)->origin == GROUP_GUEST
		       ? MADE_ELSEWHERE
		       : scene_place(inquiry->scene);
}

void judge_file(const struct inquiry *inquiry, struct lender *out)
{
	static const struct build_id none;
	const char *recorded = inquiry_file(inquiry)->path;
	struct dossier dossier = {
		.inquiry = inquiry,
		.place = place_of(inquiry),
		.is_deleted = g_str_has_suffix(recorded, DELETED),
	};
	g_autofree char *path =
		g_strndup(recorded, strlen(recorded) - (dossier.is_deleted ? strlen(DELETED) : 0));

	out->path = g_string_chunk_insert_const(inquiry->strings, path);
	lender_expect(inquiry, recorded, out);

	const struct build_id expected = out->judgement.build_id;

	dossier.header = out->judgement.build_id_origin == BUILD_ID_OF_HEADER ? &expected : &none;
	if (g_str_has_prefix(path, "/memfd:")) {
		out->judgement.on_disk = VERDICT_NOT_ON_DISK;
		lender_explain(inquiry, out, _("A memfd lives in memory alone."));
	} else {
		dossier.at_path = shelf_open(inquiry->library->shelf, path);
		if (try_on_disk(&dossier, out))
			return;
	}
	if (try_copies(&dossier, out))
		return;
	out->judgement.verdict = out->judgement.on_disk;

	const char *problem = downloader_problem(inquiry->library->downloader);

	if (problem && expected.size)
		lender_explain(inquiry, out, "%s", problem);
	if (expected.size && !verdict_accepts(evidence_verdict(weigh_build_id(&dossier)))) {
		out->judgement.build_id = none;
		out->judgement.build_id_origin = BUILD_ID_UNKNOWN;
		lender_explain(inquiry, out,
			       _("The build-id that perf noted for this path cannot be trusted."));
	}
}
