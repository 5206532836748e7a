#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "base/order.h"
#include "base/text.h"
#include "query/describe.h"
#include "query/parse.h"
#include "query/reports/ownership.h"
#include "query/reports/profile.h"
#include "query/reports/reports.h"

enum {
	SAMPLES,
	MAPS,
	MAPPED_BY,
	ON_DISK,
	BUILD_ID,
	BUILD_ID_FROM,
	INODE,
	PATH,
	EXPLANATION,
	GENERATION,
	DEVICE,
	VERDICT,
	OPENED,
	SOURCE,
	EVENT,
	PIDS,
	PROCESSES
};

enum {
	PIDS_MAX = 64,
};

#define FILE_COLUMNS                                                                               \
	[SAMPLES] = { "samples", N_("SAMPLES") }, [MAPS] = { "maps", N_("MAPS") },                 \
	[MAPPED_BY] = { NULL, N_("MAPPED BY") }, [ON_DISK] = { "on_disk", N_("ON DISK") },         \
	[BUILD_ID] = { "build_id", N_("BUILD-ID") },                                               \
	[BUILD_ID_FROM] = { "build_id_from", N_("KNOWN FROM") },                                   \
	[INODE] = { "inode", N_("INODE") }, [PATH] = { "path", N_("FILE") },                       \
	[GENERATION] = { "generation", NULL }, [DEVICE] = { "device", NULL },                      \
	[VERDICT] = { "verdict", NULL }, [OPENED] = { "opened", NULL },                            \
	[SOURCE] = { "source", NULL }, [EVENT] = { "event", NULL }, [PIDS] = { "pids", NULL },     \
	[PROCESSES] = { "processes", NULL }

static const struct column columns[] = { FILE_COLUMNS, [EXPLANATION] = { "explanation", NULL } };
static const struct column explained_columns[] = { FILE_COLUMNS, [EXPLANATION] = { "explanation",
										   N_("WHY") } };

struct use {
	file_id file;
	map_id first_map;
	uint32_t maps;
	uint64_t samples;
	GArray *processes; /* of task_id: the leaders that mapped it, each once */
};

struct files {
	struct report report;
	struct model *model;
	struct symbols *symbols;
	GArray *uses;
};

static void fill_judgement(struct row *row, const struct judgement *judgement)
{
	static const char *const origins[] = {
		/* TRANSLATORS: where a build-id was read: a map's record, the recording's header,
		   or the file itself. */
		[BUILD_ID_OF_RECORD] = N_("record"),
		[BUILD_ID_OF_HEADER] = N_("header"),
		[BUILD_ID_OF_FILE] = N_("file"),
	};
	const char *origin = origins[judgement->build_id_origin];
	const bool for_json = row->audience == FOR_JSON;

	if (for_json)
		row->cells[ON_DISK] = cell_text(verdict_key(judgement->on_disk));
	else if (judgement->verdict == judgement->on_disk)
		row->cells[ON_DISK] = cell_text(verdict_text(judgement->on_disk));
	else
		row->cells[ON_DISK] =
			/* TRANSLATORS: as in "missing; using a separate debug file". */
			cell_printf(row, _("%s; using %s"), verdict_text(judgement->on_disk),
				    name_source_text(judgement->source));
	g_string_append(row_compose(row), build_id_text(&judgement->build_id).hex);
	row->cells[BUILD_ID] = cell_composed(row);
	row->cells[BUILD_ID_FROM] = cell_text(origin && !for_json ? _(origin) : origin);
	row->cells[EXPLANATION] = cell_text(judgement->explanation);
	row->cells[VERDICT] = cell_text(verdict_key(judgement->verdict));
	row->cells[OPENED] = cell_text(judgement->opened);
	row->cells[SOURCE] = cell_text(name_source_key(judgement->source));
	if (judgement->verdict == VERDICT_DIFFERENT || judgement->verdict == VERDICT_CHANGED)
		row->mark = MARK_WARNING;
}

static struct json_object *json_pids(const struct model *model, const struct use *use)
{
	g_autoptr(GArray) processes = g_array_copy(use->processes);
	struct json_object *pids = json_object_new_array();

	g_array_sort(processes, order_uint32);
	for (unsigned i = 0; i < MIN(processes->len, PIDS_MAX); i++)
		json_object_array_add(
			pids,
			json_object_new_int(
				model_task(model, g_array_index(processes, task_id, i))->pid));
	return pids;
}

static struct cell cell_mapped_by(struct row *row, const struct model *model,
				  const GArray *processes, event_id first)
{
	if (processes->len > 1)
		return cell_printf(row, ngettext("%s process", "%s processes", processes->len),
				   text_count(processes->len).text);
	if (!processes->len)
		return cell_text(NULL);
	describe_task(row_compose(row), model, g_array_index(processes, task_id, 0), first);
	return cell_composed(row);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct files *files = (struct files *)report;
	const struct use *use = &g_array_index(files->uses, struct use, index);
	const struct file *file = model_file(files->model, use->file);
	const struct file_identity *identity = &file->identity;
	const struct map *first = model_map(files->model, use->first_map);

	row->cells[SAMPLES] = cell_count(use->samples);
	row->cells[MAPS] = cell_count(use->maps);
	row->cells[MAPPED_BY] = cell_mapped_by(row, files->model, use->processes, first->event);
	row->cells[INODE] = cell_if(identity->inode, cell_id((int64_t)identity->inode));
	row->cells[PATH] = cell_text(file->path);
	row->cells[GENERATION] = cell_if(identity->generation, cell_count(identity->generation));
	row->cells[DEVICE] = cell_if(
		identity->inode, cell_printf(row, "%02x:%02x", identity->major, identity->minor));
	row->cells[EVENT] = cell_event(first->event);
	row->cells[PROCESSES] = cell_count(use->processes->len);
	if (row->audience == FOR_JSON)
		row->cells[PIDS] = cell_json(json_pids(files->model, use));
	row->link = (struct link){ .event = first->event,
				   .piece = map_as_piece(files->model, use->first_map),
				   .address = first->start };
	fill_judgement(row, symbols_judge_file(files->symbols, files->model, use->file));
}

static void clear_use(void *use)
{
	g_clear_pointer(&((struct use *)use)->processes, g_array_unref);
}

static void clear(struct report *report)
{
	g_array_unref(((struct files *)report)->uses);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

static const struct report_type explained_type = { REPORT_COLUMNS(explained_columns),
						   .wraps_last = true, .fill = fill,
						   .clear = clear };

static bool is_listed(const struct file *file)
{
	if (file->kind == FILE_SPECIAL)
		return !strcmp(file->path, "[vdso]");
	return file->kind != FILE_ANONYMOUS && file->kind != FILE_KSYMBOL &&
	       file->kind != FILE_UNKNOWN;
}

static void add_process(GArray *processes, task_id process)
{
	if (process &&
	    (!processes->len || g_array_index(processes, task_id, processes->len - 1) != process))
		g_array_append_val(processes, process);
}

/* Processes that run side by side take turns in the list. @seen_in has a file for each task. */
static void drop_repeats(const struct use *use, file_id *seen_in)
{
	task_id *processes = (task_id *)use->processes->data;
	unsigned kept = 0;

	for (unsigned i = 0; i < use->processes->len; i++) {
		if (seen_in[processes[i]] != use->file)
			processes[kept++] = processes[i];
		seen_in[processes[i]] = use->file;
	}
	g_array_set_size(use->processes, kept);
}

static GArray *uses_new(void)
{
	GArray *uses = g_array_new(FALSE, TRUE, sizeof(struct use));

	g_array_set_clear_func(uses, clear_use);
	return uses;
}

/* By file_id; files that are not listed have no maps. NULL if cancelled. */
static GArray *count_uses(const struct model *model, const struct progress *progress,
			  GError **error)
{
	const struct model_totals *totals = model_totals(model);
	g_autoptr(GArray) uses = g_array_set_size(uses_new(), totals->files + 1);

	for (file_id file = 1; file <= totals->files; file++)
		if (is_listed(model_file(model, file)))
			g_array_index(uses, struct use, file) =
				(struct use){ .file = file,
					      .processes =
						      g_array_new(FALSE, FALSE, sizeof(task_id)) };
	for (map_id map = 1; map <= totals->maps; map++) {
		struct use *use = &g_array_index(uses, struct use, model_map(model, map)->file);

		if (!progress_step(progress, N_("Counting samples"), map, totals->maps, error))
			return NULL;
		if (!use->file)
			continue;
		if (!use->maps++)
			use->first_map = map;
		use->samples += profile_map_samples(model, map);
		add_process(use->processes,
			    model_task(model, model_map_origin(model, map))->leader);
	}
	return g_steal_pointer(&uses);
}

static bool is_one_file(const struct files *files, file_id first, file_id second)
{
	if (!files_may_be_same(model_file(files->model, first), model_file(files->model, second)))
		return false;

	const struct judgement *a = symbols_judge_file(files->symbols, files->model, first);
	const struct judgement *b = symbols_judge_file(files->symbols, files->model, second);

	return a->on_disk == b->on_disk && a->opened == b->opened;
}

/* A snapshot of /proc lacks the generation that the kernel's own records of that file have. */
static void join_twins(const struct files *files, struct use *uses)
{
	g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);

	for (file_id file = 1; file <= model_totals(files->model)->files; file++) {
		const char *path = model_file(files->model, file)->path;
		struct use *twin = g_hash_table_lookup(latest, path);
		struct use *use = &uses[file];

		if (!use->maps)
			continue;
		if (!twin || !is_one_file(files, twin->file, file)) {
			g_hash_table_insert(latest, (char *)path, use);
			continue;
		}
		twin->file = file;
		twin->maps += use->maps;
		twin->samples += use->samples;
		g_array_append_vals(twin->processes, use->processes->data, use->processes->len);
		use->maps = 0;
	}
}

static int compare_uses(const void *left, const void *right, void *model)
{
	const struct use *a = left;
	const struct use *b = right;

	if (a->samples != b->samples)
		return ORDER(b->samples, a->samples);
	return strcmp(model_file(model, a->file)->path, model_file(model, b->file)->path);
}

/* Moves to the report those of @uses whose path holds @wanted. */
static void list_uses(const struct files *files, struct use *uses, const char *wanted)
{
	const struct model_totals *totals = model_totals(files->model);
	g_autofree file_id *seen_in = g_new0(file_id, (size_t)totals->tasks + 1);

	join_twins(files, uses);
	for (file_id file = 1; file <= totals->files; file++) {
		if (uses[file].maps && strstr(model_file(files->model, file)->path, wanted)) {
			drop_repeats(&uses[file], seen_in);
			g_array_append_val(files->uses, uses[file]);
			uses[file].processes = NULL;
		}
	}
	g_array_sort_with_data(files->uses, compare_uses, files->model);
}

struct report *report_files(struct session *session, const char *arguments, GError **error)
{
	g_autoptr(GArray) uses =
		count_uses(session_model(session), session_progress(session), error);
	g_autofree char *wanted = parse_unquote(arguments);

	if (!uses)
		return NULL;

	struct files *files = report_new(*arguments ? &explained_type : &type, sizeof *files);

	files->model = session_model(session);
	files->symbols = session_symbols(session);
	files->uses = uses_new();
	list_uses(files, (struct use *)uses->data, wanted);
	files->report.row_count = files->uses->len;
	files->report.title = g_strdup(_("Mapped files, and whether the copy on disk is the same"));
	if (!files->uses->len)
		files->report.note = g_strdup(_("No such file was mapped."));
	else if (!*arguments)
		files->report.note =
			g_strdup(_("Only a build-id from a record is proof. \"files TEXT\" gives "
				   "the reasons, for the paths that hold TEXT."));
	return &files->report;
}
