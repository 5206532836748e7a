#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "symbols/kallsyms.h"
#include "symbols/state.h"

struct symbols *symbols_new(const struct symbols_options *options, const struct progress *progress)
{
	static const struct symbols_options defaults;
	struct symbols *symbols = g_new0(struct symbols, 1);

	symbols->options = options ?: &defaults;
	library_init(&symbols->library, symbols->options->symfs, symbols->options->debuginfod);
	symbols->library.progress = progress;
	scene_init(&symbols->scene);
	symbols->perf_maps = perf_maps_new(symbols->options, &symbols->scene);
	symbols->strings = g_string_chunk_new(4096);
	symbols->lenders = g_ptr_array_new_with_free_func(g_free);
	symbols->kallsyms =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)kallsyms_free);
	return symbols;
}

static void ledger_clear(struct ledger *ledger)
{
	if (!ledger->model)
		return;
	table_clear(&ledger->of_maps);
	table_clear(&ledger->of_files);
	g_hash_table_unref(ledger->namesakes);
}

void symbols_free(struct symbols *symbols)
{
	if (!symbols)
		return;
	for (size_t i = 0; i < RULES_COUNT; i++)
		ledger_clear(&symbols->ledgers[i]);
	g_hash_table_unref(symbols->kallsyms);
	g_ptr_array_unref(symbols->lenders);
	g_string_chunk_free(symbols->strings);
	perf_maps_free(symbols->perf_maps);
	scene_clear(&symbols->scene);
	library_clear(&symbols->library);
	g_free(symbols);
}

/* Starts afresh when the recording is complete: only then are its build-ids and its end known. */
static struct ledger *ledger_of(struct symbols *symbols, const struct model *model)
{
	struct ledger *ledger = &symbols->ledgers[model_rules(model)];

	if (ledger->model == model && ledger->is_final)
		return ledger;

	const struct recording *recording = model_recording(model);
	const bool is_final = recording_is_complete(recording) &&
			      model_totals(model)->events == recording_count(recording);

	symbols->scene.recording = recording;
	if (ledger->model != model || is_final) {
		ledger_clear(ledger);
		*ledger = (struct ledger){
			.model = model,
			.is_final = is_final,
			.namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							   (GDestroyNotify)g_array_unref),
		};
	}
	return ledger;
}

static const GArray *namesakes_of(struct ledger *ledger, const struct file *file)
{
	while (ledger->files_listed < model_totals(ledger->model)->files) {
		const file_id id = ++ledger->files_listed;
		const char *path = model_file(ledger->model, id)->path;
		GArray *files = g_hash_table_lookup(ledger->namesakes, path);

		if (!files) {
			files = g_array_new(FALSE, FALSE, sizeof(file_id));
			g_hash_table_insert(ledger->namesakes, (char *)path, files);
		}
		g_array_append_val(files, id);
	}
	return file->path ? g_hash_table_lookup(ledger->namesakes, file->path) : NULL;
}

struct inquiry symbols_inquiry(struct symbols *symbols, const struct model *model, map_id map)
{
	return (struct inquiry){
		.library = &symbols->library,
		.scene = &symbols->scene,
		.strings = symbols->strings,
		.model = model,
		.map = map,
		.namesakes = namesakes_of(ledger_of(symbols, model), file_of(model, map)),
	};
}

static bool is_vdso(const struct file *file)
{
	return file->kind == FILE_SPECIAL && !strcmp(file->path, "[vdso]");
}

static void judge(const struct inquiry *inquiry, struct lender *lender)
{
	const struct file *file = inquiry_file(inquiry);

	if (is_vdso(file)) {
		judge_vdso(inquiry, lender);
	} else if (file->kind == FILE_KERNEL) {
		judge_kernel(inquiry, lender);
	} else if (file->kind == FILE_MODULE) {
		judge_module(inquiry, lender);
	} else if (file->path && (file->kind == FILE_REGULAR || file->kind == FILE_JITTED)) {
		judge_file(inquiry, lender);
	} else {
		lender->judgement.verdict = lender->judgement.on_disk = VERDICT_NOT_ON_DISK;
		lender_explain(inquiry, lender, _("No file holds this memory."));
	}
}

static struct lender *lender_new(struct symbols *symbols, const struct model *model, map_id map)
{
	const struct inquiry inquiry = symbols_inquiry(symbols, model, map);
	struct lender *lender = g_new0(struct lender, 1);

	g_ptr_array_add(symbols->lenders, lender);
	judge(&inquiry, lender);
	lender->like = map;
	lender->through = recording_count(model_recording(model));
	return lender;
}

/* Whether what was found for one map of a file holds for @id too. */
static bool holds_for(const struct lender *lender, const struct model *model, map_id id)
{
	const struct map *judged = model_map(model, lender->like);
	const struct map *map = model_map(model, id);
	const struct file *file = model_file(model, map->file);

	if (is_vdso(file))
		return (judged->start > UINT32_MAX) == (map->start > UINT32_MAX);
	if (file_is_kernel_code(file))
		return judged->start == map->start && judged->offset == map->offset;
	if (file->kind != FILE_REGULAR)
		return true;
	/* What had not changed since one map had not since any later one, and the reverse. */
	if (lender->judgement.on_disk == VERDICT_CHANGED)
		return map->event <= judged->event;
	/* Only maps of code are compared with a file's layout. */
	if (map->perms & ~judged->perms & PERM_EXEC)
		return false;
	return judged->event <= map->event && map->event <= lender->through;
}

/* Only the pages that are used take memory, and few maps are ever asked about. */
static struct lender **slot_in(struct table *table, uint32_t index)
{
	const size_t size = ((size_t)index + 1) * sizeof(struct lender *);

	if (size > table->capacity)
		table_reserve(table, size);
	return table_at(table, struct lender *, index);
}

struct lender *symbols_lender(struct symbols *symbols, const struct model *model, map_id map)
{
	struct ledger *ledger = ledger_of(symbols, model);
	struct lender **of_map = slot_in(&ledger->of_maps, map);

	if (*of_map)
		return *of_map;

	const map_id announced = model_map_source(model, map);
	struct lender **of_file = slot_in(&ledger->of_files, model_map(model, map)->file);

	if (!*of_file || !holds_for(*of_file, model, announced))
		*of_file = lender_new(symbols, model, announced);
	return *of_map = *of_file;
}

static struct kallsyms *kallsyms_of(const struct symbols *symbols, const struct lender *lender)
{
	struct kallsyms *kallsyms = g_hash_table_lookup(symbols->kallsyms, lender->kallsyms);

	if (!kallsyms) {
		kallsyms = kallsyms_open(lender->kallsyms);
		g_hash_table_insert(symbols->kallsyms, (char *)lender->kallsyms, kallsyms);
	}
	return kallsyms;
}

void symbols_expect_kernel(struct symbols *symbols, const struct model *model)
{
	const map_id first = model_group(model, model_kernel_group(model))->first_map;

	if (symbols->expects_kernel || file_of(model, first)->kind != FILE_KERNEL ||
	    !model_first_tally(model, first))
		return;

	const struct inquiry inquiry = symbols_inquiry(symbols, model, first);
	struct lender lender = { 0 };

	symbols->expects_kernel = true;
	if (judge_kernel_by_kallsyms(&inquiry, &lender))
		kallsyms_of(symbols, &lender);
}

void symbols_begin_haste(struct symbols *symbols)
{
	symbols->in_haste = true;
	symbols->left_names_out = false;
}

bool symbols_end_haste(struct symbols *symbols)
{
	symbols->in_haste = false;
	return symbols->left_names_out;
}

struct symtab *symbols_table(struct symbols *symbols, struct lender *lender)
{
	if (lender->table)
		return lender->table;
	if (lender->kallsyms)
		lender->table = kallsyms_table(kallsyms_of(symbols, lender), lender->module);
	else if (lender->binary && lender->binary->is_elf)
		lender->table = contents_table(&symbols->library, lender->binary, lender->path);
	return lender->table;
}

struct symtab *symbols_table_at(struct symbols *symbols, struct lender *lender, uint64_t value)
{
	if (symbols->in_haste && lender->kallsyms &&
	    !kallsyms_is_ready(kallsyms_of(symbols, lender), lender->module, value)) {
		symbols->left_names_out = true;
		return NULL;
	}
	return lender->kallsyms && !lender->module
		       ? kallsyms_table_at(kallsyms_of(symbols, lender), value)
		       : symbols_table(symbols, lender);
}

const struct judgement *symbols_judge_map(struct symbols *symbols, struct model *model, map_id map)
{
	return &symbols_lender(symbols, model, map)->judgement;
}

const struct judgement *symbols_judge_file(struct symbols *symbols, struct model *model,
					   file_id file)
{
	return symbols_judge_map(symbols, model, model_file(model, file)->first_map);
}

static const struct perf_map *perf_map_of_task(struct symbols *symbols, const struct model *model,
					       task_id task)
{
	symbols->scene.recording = model_recording(model);
	return perf_maps_get(symbols->perf_maps, model, task);
}

const struct perf_map *symbols_perf_map_of(struct symbols *symbols, const struct model *model,
					   map_id map)
{
	return perf_map_of_task(symbols, model, model_map_origin(model, map));
}

struct perf_map_status symbols_perf_map(struct symbols *symbols, struct model *model, task_id task)
{
	return perf_map_of_task(symbols, model, task)->status;
}

bool symbols_may_be_jit(struct symbols *symbols, const struct model *model, map_id map)
{
	const struct file *file = file_of(model, map);

	if (!(model_map(model, map)->perms & PERM_EXEC))
		return false;
	if (file->kind != FILE_REGULAR)
		return file->kind == FILE_ANONYMOUS;

	/* A runtime that may not write to its code maps a memfd, or a temporary file, twice. */
	const struct lender *lender = symbols_lender(symbols, model, map);

	if (lender->binary)
		return !lender->binary->is_elf;
	return lender->judgement.on_disk == VERDICT_NOT_ON_DISK ||
	       (model_map(model, map)->perms & PERM_SHARED && !lender->judgement.build_id.size);
}

uint64_t piece_file_offset(const struct model *model, const struct piece *piece, uint64_t address)
{
	/* Old kernels give the vdso's address as its offset. */
	if (is_vdso(file_of(model, piece->map)))
		return address - model_map(model, piece->map)->start;
	return model_piece_offset(model, piece) + (address - piece->start);
}
