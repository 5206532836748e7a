#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "query/describe.h"
#include "query/lookup.h"
#include "query/reports/ownership.h"
#include "query/reports/reports.h"

/* People read the lines; JSON has the facts behind them. */
enum {
	ADDRESS = OWNERSHIP_LINES,
	PATH,
	FILE_OFFSET,
	SYMBOL,
	EVENT,
	ORIGIN_PID,
	START,
	END,
	PERMS,
	INODE,
	SAMPLES,
	DATA_SAMPLES,
	FORKS,
	VIEWS,
	COVERED_PATH,
	COVERED_OFFSET,
	SYMBOL_OFFSET,
	LINKAGE_NAME,
	TRUST,
	SYMBOL_SOURCE,
	SYMBOL_FILE,
	OTHER_NAMES,
	NO_SYMBOL,
	SOURCE_FILE,
	SOURCE_LINE,
	FRAMES,
	SEGMENT,
	SEGMENT_OFFSET,
	SEGMENT_ADDRESS,
	ELF_ADDRESS,
	LOAD_BIAS,
	ON_DISK,
	OPENED,
	BUILD_ID,
	EXPLANATION,
	PERF_PATH,
	PERF_OFFSET,
	DOUBTFUL,
	LAST_ANNOUNCED,
};

static const struct column columns[] = {
	/* TRANSLATORS: these start the lines of "who". */
	[LINE_OWNER] = { NULL, N_("owner") },
	[LINE_ORIGIN] = { NULL, N_("origin") },
	[LINE_COVERED] = { NULL, N_("covered") },
	[LINE_VIEWS] = { NULL, N_("also at") },
	[LINE_CAUSE] = { "cause", N_("likely cause") },
	[LINE_PREVIOUS] = { "previous", N_("previous") },
	[LINE_BELOW] = { "below", N_("below") },
	[LINE_ABOVE] = { "above", N_("above") },
	[LINE_LATER] = { "later", N_("later") },
	[LINE_ELSEWHERE] = { "elsewhere", N_("elsewhere") },
	[LINE_INFERRED] = { NULL, N_("inferred") },
	[LINE_SYMBOL] = { NULL, N_("symbol") },
	[LINE_OTHER_NAMES] = { NULL, N_("also named") },
	[LINE_SOURCE] = { NULL, N_("source") },
	[LINE_INLINED] = { NULL, N_("inlined") },
	[LINE_FILE_OFFSET] = { NULL, N_("file offset") },
	[LINE_ELF_ADDRESS] = { NULL, N_("ELF address") },
	[LINE_LOAD_BIAS] = { NULL, N_("load bias") },
	[LINE_FILE] = { NULL, N_("file") },
	[LINE_PERF] = { NULL, N_("perf says") },
	[LINE_CAVEAT] = { NULL, N_("caveat") },
	[ADDRESS] = { "address", NULL },
	[PATH] = { "path", NULL },
	[FILE_OFFSET] = { "file_offset", NULL },
	[SYMBOL] = { "symbol", NULL },
	[EVENT] = { "event", NULL },
	[ORIGIN_PID] = { "origin_pid", NULL },
	[START] = { "start", NULL },
	[END] = { "end", NULL },
	[PERMS] = { "perms", NULL },
	[INODE] = { "inode", NULL },
	[SAMPLES] = { "samples", NULL },
	[DATA_SAMPLES] = { "data_samples", NULL },
	[FORKS] = { "forks", NULL },
	[VIEWS] = { "views", NULL },
	[COVERED_PATH] = { "covered_path", NULL },
	[COVERED_OFFSET] = { "covered_offset", NULL },
	[SYMBOL_OFFSET] = { "symbol_offset", NULL },
	[LINKAGE_NAME] = { "linkage_name", NULL },
	[TRUST] = { "trust", NULL },
	[SYMBOL_SOURCE] = { "symbol_source", NULL },
	[SYMBOL_FILE] = { "symbol_file", NULL },
	[OTHER_NAMES] = { "other_names", NULL },
	[NO_SYMBOL] = { "no_symbol", NULL },
	[SOURCE_FILE] = { "source_file", NULL },
	[SOURCE_LINE] = { "line", NULL },
	[FRAMES] = { "frames", NULL },
	[SEGMENT] = { "segment", NULL },
	[SEGMENT_OFFSET] = { "segment_offset", NULL },
	[SEGMENT_ADDRESS] = { "segment_address", NULL },
	[ELF_ADDRESS] = { "elf_address", NULL },
	[LOAD_BIAS] = { "load_bias", NULL },
	[ON_DISK] = { "on_disk", NULL },
	[OPENED] = { "opened", NULL },
	[BUILD_ID] = { "build_id", NULL },
	[EXPLANATION] = { "explanation", NULL },
	[PERF_PATH] = { "perf_path", NULL },
	[PERF_OFFSET] = { "perf_offset", NULL },
	[DOUBTFUL] = { "doubtful", NULL },
	[LAST_ANNOUNCED] = { "last_announced", NULL },
};

G_STATIC_ASSERT(G_N_ELEMENTS(columns) <= REPORT_COLUMNS_MAX);

struct who {
	struct report report;
	struct ownership ownership;
};

static void fill_lines(const struct ownership *ownership, struct row *row)
{
	for (enum ownership_line line = 0; line < OWNERSHIP_LINES; line++) {
		const event_id event = ownership_describe(ownership, line, row_compose(row));

		row->cells[line] = line == LINE_INLINED || line == LINE_CAVEAT
					   ? cell_composed_lines(row)
					   : cell_composed(row);
		row->cells[line].link = event;
	}
}

static struct json_object *json_address(uint64_t address)
{
	return json_object_new_string(hex_text(address).text);
}

static struct json_object *json_number_or_null(uint32_t number)
{
	return number ? json_object_new_int64(number) : NULL;
}

static struct json_object *append_object(struct json_object *array)
{
	struct json_object *object = json_object_new_object();

	json_object_array_add(array, object);
	return object;
}

static struct json_object *json_forks(const struct ownership *ownership)
{
	struct json_object *forks = json_object_new_array();

	for (unsigned i = ownership->forks->len; i--;) {
		const struct group *group =
			model_group(ownership->model, g_array_index(ownership->forks, group_id, i));
		struct json_object *fork = append_object(forks);

		json_object_object_add(
			fork, "pid",
			json_object_new_int(model_task(ownership->model, group->task)->pid));
		json_object_object_add(fork, "event", json_number_or_null(group->born));
	}
	return forks;
}

static struct json_object *json_views(const struct ownership *ownership)
{
	struct json_object *views = json_object_new_array();

	for (unsigned i = 0; i < ownership->views->len; i++) {
		const struct file_view *view =
			&g_array_index(ownership->views, struct file_view, i);
		struct json_object *object = append_object(views);

		json_object_object_add(object, "address", json_address(view->address));
		json_object_object_add(object, "perms", json_text(describe_perms(view->perms)));
	}
	return views;
}

static struct json_object *json_frames(const GArray *frames)
{
	struct json_object *array = json_object_new_array();

	for (unsigned i = 0; i < frames->len; i++) {
		const struct source_frame *frame = &g_array_index(frames, struct source_frame, i);
		struct json_object *object = append_object(array);

		json_object_object_add(object, "function", json_text(frame->function));
		json_object_object_add(object, "file", json_text(frame->file));
		json_object_object_add(object, "line", json_number_or_null(frame->line));
	}
	return array;
}

static struct json_object *json_names(const GPtrArray *names)
{
	struct json_object *array = json_object_new_array();

	for (unsigned i = 0; i < names->len; i++)
		json_object_array_add(array, json_text(names->pdata[i]));
	return array;
}

static struct json_object *json_piece(const struct model *model, struct piece piece)
{
	const struct map *map = model_map(model, piece.map);

	if (!piece.map)
		return NULL;

	struct json_object *object = json_object_new_object();

	json_object_object_add(object, "path", json_text(model_file(model, map->file)->path));
	json_object_object_add(object, "start", json_address(piece.start));
	json_object_object_add(object, "end", json_address(piece.end));
	json_object_object_add(object, "event", json_number_or_null(map->event));
	return object;
}

static void fill_unowned(const struct ownership *ownership, struct cell *cells)
{
	const struct model *model = ownership->model;
	struct json_object *previous =
		json_piece(model, map_as_piece(model, ownership->previous.map));

	if (previous)
		json_object_object_add(previous, "until",
				       json_number_or_null(ownership->previous.until));
	cells[LINE_CAUSE] = cell_text(finding_kind_key(ownership->gap.kind));
	cells[LINE_PREVIOUS] = cell_json(previous);
	cells[LINE_BELOW] = cell_json(json_piece(model, ownership->below));
	cells[LINE_ABOVE] = cell_json(json_piece(model, ownership->above));
	cells[LINE_LATER] = cell_json(json_piece(model, map_as_piece(model, ownership->later)));
	cells[LINE_ELSEWHERE] =
		cell_json(json_piece(model, map_as_piece(model, ownership->elsewhere)));
}

static void fill_owner(const struct ownership *ownership, struct row *row)
{
	const struct model *model = ownership->model;
	const struct piece *piece = &ownership->location.piece;
	const struct map *map = model_map(model, piece->map);
	const uint64_t inode = model_file(model, map->file)->identity.inode;
	const task_id origin = model_map_origin(model, piece->map);
	const map_id covered = ownership->covered.victim.map;
	struct cell *cells = row->cells;

	cells[PATH] = cell_path(row, model, piece->map);
	cells[FILE_OFFSET] =
		cell_if(map_has_file_offset(model, piece->map),
			cell_address(piece_file_offset(model, piece, ownership->location.address)));
	cells[EVENT] = cell_event(map->event);
	cells[ORIGIN_PID] = cell_if(origin, cell_id(model_task(model, origin)->pid));
	cells[START] = cell_address(piece->start);
	cells[END] = cell_address(piece->end);
	cells[PERMS] = cell_text(describe_perms(map->perms));
	cells[INODE] = cell_if(inode, cell_count(inode));
	cells[SAMPLES] = cell_count(ownership->samples);
	cells[DATA_SAMPLES] = cell_count(ownership->data_samples);
	cells[FORKS] = cell_json(json_forks(ownership));
	cells[VIEWS] = cell_json(json_views(ownership));
	cells[COVERED_PATH] = cell_path(row, model, covered);
	cells[COVERED_OFFSET] = cell_if(map_has_file_offset(model, covered),
					cell_address(ownership->covered_offset));
}

static void fill_name(const struct resolution *resolution, struct cell *cells)
{
	const struct name *name = &resolution->name;

	cells[SYMBOL] = cell_text(name->text);
	cells[SYMBOL_OFFSET] = cell_if(name->text, cell_address(name->offset));
	cells[LINKAGE_NAME] = cell_text(resolution->linkage_name);
	cells[TRUST] = cell_text(trust_key(name->trust));
	cells[SYMBOL_SOURCE] = cell_text(name_source_key(name->source));
	cells[SYMBOL_FILE] = cell_text(resolution->table);
	cells[OTHER_NAMES] = cell_json(json_names(resolution->other_names));
	cells[NO_SYMBOL] = cell_text(nameless_key(name->nameless));
	cells[FRAMES] = cell_json(json_frames(resolution->frames));
	if (resolution->frames->len) {
		const struct source_frame *innermost =
			&g_array_index(resolution->frames, struct source_frame, 0);

		cells[SOURCE_FILE] = cell_text(innermost->file);
		cells[SOURCE_LINE] = cell_if(innermost->line, cell_count(innermost->line));
	}
}

static void fill_sum(const struct address_sum *sum, struct cell *cells)
{
	cells[SEGMENT] = cell_id(sum->segment);
	cells[SEGMENT_OFFSET] = cell_address(sum->segment_offset);
	cells[SEGMENT_ADDRESS] = cell_address(sum->segment_address);
	cells[ELF_ADDRESS] = cell_address(sum->elf_address);
	cells[LOAD_BIAS] = cell_address(sum->load_bias);
}

static void fill_judgement(const struct judgement *judgement, struct row *row)
{
	row->cells[ON_DISK] = cell_text(verdict_key(judgement->on_disk));
	row->cells[OPENED] = cell_text(judgement->opened);
	row->cells[EXPLANATION] = cell_text(judgement->explanation);
	g_string_append(row_compose(row), build_id_text(&judgement->build_id).hex);
	row->cells[BUILD_ID] = cell_composed(row);
}

static void fill_facts(const struct ownership *ownership, struct row *row)
{
	row->cells[ADDRESS] = cell_address(ownership->location.address);
	if (ownership->location.piece.map)
		fill_owner(ownership, row);
	else
		fill_unowned(ownership, row->cells);
	fill_name(&ownership->resolution, row->cells);
	if (ownership->resolution.sum.has_segment)
		fill_sum(&ownership->resolution.sum, row->cells);
	if (ownership->judgement)
		fill_judgement(ownership->judgement, row);
	row->cells[PERF_PATH] = cell_text(ownership->perf_path);
	row->cells[PERF_OFFSET] =
		cell_if(ownership->perf_has_offset, cell_address(ownership->perf_offset));
	row->cells[DOUBTFUL] = cell_flag(ownership->loss);
	row->cells[LAST_ANNOUNCED] = cell_flag(ownership_is_last_announced(ownership));
}

static void fill(struct report *report, size_t index G_GNUC_UNUSED, struct row *row)
{
	const struct ownership *ownership = &((struct who *)report)->ownership;

	if (row->audience == FOR_PEOPLE)
		fill_lines(ownership, row);
	else
		fill_facts(ownership, row);
	row->link = (struct link){ .piece = ownership->location.piece,
				   .address = ownership->location.address };
}

static void clear(struct report *report)
{
	ownership_clear(&((struct who *)report)->ownership);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .is_sheet = true, .fill = fill,
					 .clear = clear };

struct report *report_who(struct session *session, const char *arguments, GError **error)
{
	uint64_t address;

	if (!lookup_address(session, arguments, &address, error))
		return NULL;

	struct who *who = report_new(&type, sizeof *who);

	who->report.note = session_take_remark(session);
	if (!ownership_gather(session, address, &who->ownership, error)) {
		report_free(&who->report);
		return NULL;
	}

	g_autofree char *task =
		task_label(session_model(session), session_task(session), who->ownership.cursor);

	who->report.row_count = 1;
	/* TRANSLATORS: an address, a task such as "812 make", and an event. */
	who->report.title = g_strdup_printf(_("Address %s in %s at #%u"), hex_text(address).text,
					    task, who->ownership.cursor);
	return &who->report;
}
