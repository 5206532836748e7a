#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/filter.h"
#include "query/parse.h"
#include "query/reports/reports.h"

enum {
	EVENT,
	PID,
	GROUP,
	KIND,
	KIND_TEXT,
	HARMLESS,
	START,
	END,
	PATH,
	VICTIM_PATH,
	VICTIM_EVENT,
	VICTIM_START,
	VICTIM_END,
	BEFORE_START,
	BEFORE_END,
	BEFORE_OFFSET,
	AFTER_START,
	AFTER_END,
	AFTER_OFFSET,
	CAUSE,
	VICTIM,
	PIECES,
};

static const struct column columns[] = {
	[EVENT] = { "event", N_("EVENT") },
	[PID] = { "pid", N_("PID") },
	[GROUP] = { "group", NULL },
	[KIND] = { "kind", NULL },
	[KIND_TEXT] = { NULL, N_("KIND") },
	[HARMLESS] = { "harmless", NULL },
	[START] = { "start", N_("START") },
	[END] = { "end", N_("END") },
	[PATH] = { "path", NULL },
	[VICTIM_PATH] = { "victim_path", NULL },
	[VICTIM_EVENT] = { "victim_event", NULL },
	[VICTIM_START] = { "victim_start", NULL },
	[VICTIM_END] = { "victim_end", NULL },
	[BEFORE_START] = { "before_start", NULL },
	[BEFORE_END] = { "before_end", NULL },
	[BEFORE_OFFSET] = { "before_offset", NULL },
	[AFTER_START] = { "after_start", NULL },
	[AFTER_END] = { "after_end", NULL },
	[AFTER_OFFSET] = { "after_offset", NULL },
	[CAUSE] = { NULL, N_("CAUSE") },
	[VICTIM] = { NULL, N_("VICTIM") },
	[PIECES] = { NULL, N_("PIECES KEPT") },
};

struct split {
	map_id cause;
	uint32_t ordinal; /* among its fixups */
};

struct splits {
	struct report report;
	struct model *model;
	GArray *rows;
	map_id loaded; /* whose fixups are at hand */
	GArray *fixups;
};

static const GArray *fixups_of(struct splits *splits, map_id cause)
{
	if (splits->loaded != cause)
		model_fixups(splits->model, splits->loaded = cause, splits->fixups);
	return splits->fixups;
}

/* @cells are a piece's start, end and offset. */
static void fill_piece(struct row *row, struct cell *cells, const struct model *model,
		       struct piece piece)
{
	if (piece.start >= piece.end)
		return;
	cells[0] = cell_address(piece.start);
	cells[1] = cell_address(piece.end);
	cells[2] = cell_offset(row, model, &piece);
}

static void append_piece(GString *out, const char *side, const struct cell *cells)
{
	if (cells[0].type == CELL_NULL)
		return;
	g_string_append(out, out->len ? ", " : "");
	g_string_append(out, side);
	for (int i = 0; i < 3 && cells[i].type != CELL_NULL; i++) {
		g_string_append(out, (const char *[]){ " ", "-", " +" }[i]);
		cell_append(out, &cells[i]);
	}
}

static void fill_for_people(struct row *row, const struct model *model, const struct fixup *fixup)
{
	GString *text;

	row->cells[KIND_TEXT] = cell_text(describe_fixup_kind(fixup->kind));
	if (!map_is_hole(model_map(model, fixup->cause))) {
		describe_map_briefly(row_compose(row), model, fixup->cause);
		row->cells[CAUSE] = cell_composed(row);
	}

	describe_map_briefly(text = row_compose(row), model, fixup->victim.map);
	g_string_append_c(text, ' ');
	cell_append(text, &row->cells[VICTIM_EVENT]);
	row->cells[VICTIM] = cell_composed(row);

	/* TRANSLATORS: the pieces of a map that lie before and after a new one, by address. */
	append_piece(text = row_compose(row), _("before"), &row->cells[BEFORE_START]);
	append_piece(text, _("after"), &row->cells[AFTER_START]);
	row->cells[PIECES] = cell_composed(row);
}

static void fill(struct report *report, size_t index, struct row *row)
{
	struct splits *splits = (struct splits *)report;
	const struct model *model = splits->model;
	const struct split *split = &g_array_index(splits->rows, struct split, index);
	const GArray *fixups = fixups_of(splits, split->cause);
	const struct map *cause = model_map(model, split->cause);
	const task_id task = model_event_phase(model, cause->event)->task;

	row->cells[EVENT] = cell_event(cause->event);
	if (split->ordinal >= fixups->len) /* the file has shrunk */
		return;

	const struct fixup *fixup = &g_array_index(fixups, struct fixup, split->ordinal);
	const struct piece victim = fixup->victim;

	row->cells[PID] = cell_if(task, cell_id(model_task(model, task)->pid));
	row->cells[GROUP] = cell_id(model_map_group(model, split->cause));
	row->cells[KIND] = cell_text(describe_fixup_key(fixup->kind));
	row->cells[HARMLESS] = cell_flag(fixup_is_harmless(fixup->kind));
	row->cells[START] = cell_address(cause->start);
	row->cells[END] = cell_address(cause->end);
	row->cells[VICTIM_EVENT] = cell_event(model_map(model, victim.map)->event);
	row->cells[VICTIM_START] = cell_address(victim.start);
	row->cells[VICTIM_END] = cell_address(victim.end);
	fill_piece(row, &row->cells[BEFORE_START], model,
		   (struct piece){ victim.start, cause->start, victim.map });
	fill_piece(row, &row->cells[AFTER_START], model,
		   (struct piece){ cause->end, victim.end, victim.map });
	row->link = (struct link){ .event = cause->event,
				   .task = task,
				   .address = MAX(cause->start, victim.start) };
	row->mark = fixup_is_harmless(fixup->kind) ? MARK_FAINT : MARK_NONE;
	if (row->audience == FOR_PEOPLE) {
		fill_for_people(row, model, fixup);
	} else {
		row->cells[PATH] = cell_path(row, model, split->cause);
		row->cells[VICTIM_PATH] = cell_path(row, model, victim.map);
	}
}

static void clear(struct report *report)
{
	const struct splits *splits = (struct splits *)report;

	g_array_unref(splits->rows);
	g_array_unref(splits->fixups);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

/* Adds the map's fixups whose kinds lie in the range, and gives the number of the others. */
static uint32_t add_fixups(struct splits *splits, map_id id, enum fixup_kind least,
			   enum fixup_kind most)
{
	const struct map *map = model_map(splits->model, id);

	if (map->fixup < least)
		return map->victims;

	/* A map knows only its most interesting kind; the others take a look into the past. */
	const bool all_wanted = map->fixup <= most && map->victims < MAP_VICTIMS_MAX &&
				(map->victims == 1 || least == FIXUP_MERGE);
	const GArray *fixups = all_wanted ? NULL : fixups_of(splits, id);
	uint32_t left_out = 0;

	for (struct split split = { id, 0 }; split.ordinal < (fixups ? fixups->len : map->victims);
	     split.ordinal++) {
		const enum fixup_kind kind =
			fixups ? g_array_index(fixups, struct fixup, split.ordinal).kind
			       : map->fixup;

		if (kind >= least && kind <= most)
			g_array_append_val(splits->rows, split);
		else
			left_out++;
	}
	return left_out;
}

static char *compose_note(const struct session *session, uint64_t harmless)
{
	g_autofree char *narrowed = filter_note(session);
	g_autofree char *left_out = g_strdup_printf(
		ngettext("%s harmless fixup is left out; \"splits all\" lists it.",
			 "%s harmless fixups are left out; \"splits all\" lists them.", harmless),
		text_count(harmless).text);

	return harmless ? g_strjoin(" ", left_out, narrowed, NULL) : g_steal_pointer(&narrowed);
}

struct report *report_splits(struct session *session, const char *arguments, GError **error)
{
	const int word = *arguments ? parse_word(arguments, fixup_words, error) : FIXUP_LEFTOVER;

	if (word < 0)
		return NULL;

	const enum fixup_kind least = MAX(word, FIXUP_MERGE);
	const enum fixup_kind most = *arguments && word ? word : FIXUP_REPLACEMENT;
	struct splits *splits = report_new(&type, sizeof *splits);
	const struct model *model = splits->model = session_model(session);
	const map_id count = model_totals(model)->maps;
	uint64_t left_out = 0;

	splits->rows = g_array_new(FALSE, FALSE, sizeof(struct split));
	splits->fixups = g_array_new(FALSE, FALSE, sizeof(struct fixup));
	for (map_id id = 1; id <= count; id++) {
		const struct map *map = model_map(model, id);

		if (!progress_step(session_progress(session), N_("listing fixups"), id, count,
				   error)) {
			report_free(&splits->report);
			return NULL;
		}
		if (map->victims && filter_passes(session_filter(session), model, map->event))
			left_out += add_fixups(splits, id, least, most);
	}
	splits->report.row_count = splits->rows->len;
	splits->report.title = g_strdup(_("Fixups"));
	splits->report.note = compose_note(session, *arguments ? 0 : left_out);
	if (!splits->rows->len && !splits->report.note)
		splits->report.note = g_strdup(_("There are none."));
	return &splits->report;
}
