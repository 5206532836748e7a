#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/lookup.h"
#include "query/reports/ownership.h"
#include "query/reports/profile.h"
#include "query/reports/reports.h"

enum {
	EVENT,
	TIME,
	UNTIL,
	UNTIL_TIME,
	ENDED,
	ORIGIN_PID,
	SAMPLES,
	DATA,
	DATA_SAMPLES,
	START,
	END,
	PERMS,
	FILE_OFFSET,
	NAME,
	PATH,
	SYMBOL,
	TRUST,
	ANNOUNCEMENTS,
	ADDRESS
};

static const struct column columns[] = {
	/* TRANSLATORS: the event from which a map owned the address. */
	[EVENT] = { "event", N_("FROM") },
	[TIME] = { "time", N_("TIME") },
	[UNTIL] = { "until", N_("UNTIL") },
	[UNTIL_TIME] = { "until_time", NULL },
	[ENDED] = { "ended", N_("ENDED BY") },
	[ORIGIN_PID] = { "origin_pid", N_("PID") },
	[SAMPLES] = { "samples", N_("SAMPLES") },
	/* TRANSLATORS: a count of samples whose data address lies in a map. */
	[DATA] = { NULL, N_("DATA SAMPLES") },
	[DATA_SAMPLES] = { "data_samples", NULL },
	[START] = { "start", NULL },
	[END] = { "end", NULL },
	/* TRANSLATORS: permissions, over a column of four letters such as "r-xp". */
	[PERMS] = { "perms", N_("PERM") },
	[FILE_OFFSET] = { "file_offset", N_("OFFSET") },
	[NAME] = { NULL, N_("SYMBOL") },
	[PATH] = { "path", N_("FILE") },
	[SYMBOL] = { "symbol", NULL },
	[TRUST] = { "trust", NULL },
	[ANNOUNCEMENTS] = { "announcements", NULL },
	[ADDRESS] = { "address", NULL },
};

/* One owner, however often it was announced again as it grew. */
struct reign {
	struct tenure tenure; /* its first map, and the end of its last */
	map_id last_map;
	map_id successor; /* that replaced it */
	uint32_t announcements;
	uint64_t samples;
	uint64_t data_samples;
};

struct history {
	struct report report;
	struct model *model;
	struct symbols *symbols;
	const struct touches *touches;
	uint64_t address;
	event_id cursor;
	GArray *reigns;
};

static struct cell cell_ending(const struct row *row, const struct model *model,
			       const struct reign *reign)
{
	static const char *const keys[] = { [TENURE_UNMAPPED] = "unmap", [TENURE_EXEC] = "exec" };
	const enum fixup_kind kind = model_map(model, reign->successor)->fixup;

	if (reign->tenure.end != TENURE_REPLACED)
		return cell_text(keys[reign->tenure.end]);
	return cell_text(row->audience == FOR_JSON ? describe_fixup_key(kind)
						   : describe_fixup_kind(kind));
}

static void fill_name(const struct history *history, const struct piece *piece, struct row *row)
{
	const struct location location = { .address = history->address, .piece = *piece };
	const struct name name = symbols_name(history->symbols, history->model, &location);

	name_append(row_compose(row), &name);
	row->cells[NAME] = cell_composed(row);
	row->cells[SYMBOL] = cell_text(name.text);
	row->cells[TRUST] = cell_text(trust_key(name.trust));
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct history *history = (struct history *)report;
	const struct model *model = history->model;
	const struct recording *recording = model_recording(model);
	const struct reign *reign = &g_array_index(history->reigns, struct reign, index);
	const struct piece piece = map_as_piece(model, reign->last_map);
	const event_id from = model_map(model, reign->tenure.map)->event;
	const event_id until = reign->tenure.until;
	const task_id origin = model_map_origin(model, reign->tenure.map);

	row->cells[EVENT] = cell_event(from);
	row->cells[TIME] = cell_time(recording_clock(recording, from));
	row->cells[UNTIL] = cell_event(until);
	row->cells[UNTIL_TIME] = cell_time(until ? recording_clock(recording, until) : 0);
	row->cells[ENDED] = cell_ending(row, model, reign);
	row->cells[ORIGIN_PID] = cell_if(origin, cell_id(model_task(model, origin)->pid));
	row->cells[SAMPLES] = cell_count(reign->samples);
	row->cells[DATA] = cell_if(reign->data_samples, cell_count(reign->data_samples));
	row->cells[DATA_SAMPLES] = cell_count(reign->data_samples);
	row->cells[START] = cell_address(piece.start);
	row->cells[END] = cell_address(piece.end);
	row->cells[PERMS] = cell_text(describe_perms(model_map(model, piece.map)->perms));
	row->cells[FILE_OFFSET] =
		cell_if(map_has_file_offset(model, piece.map),
			cell_address(piece_file_offset(model, &piece, history->address)));
	row->cells[PATH] = cell_path(row, model, piece.map);
	row->cells[ANNOUNCEMENTS] = cell_count(reign->announcements);
	row->cells[ADDRESS] = cell_address(history->address);
	fill_name(history, &piece, row);
	row->link = (struct link){ .event = from, .piece = piece, .address = history->address };
	if (history->cursor < from || (until && until <= history->cursor))
		row->mark = MARK_FAINT;
}

static void clear(struct report *report)
{
	g_array_unref(((struct history *)report)->reigns);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

static void add_tenure(struct history *history, const struct tenure *tenure)
{
	GArray *reigns = history->reigns;
	struct reign *last =
		reigns->len ? &g_array_index(reigns, struct reign, reigns->len - 1) : NULL;
	const bool follows = last && last->tenure.end == TENURE_REPLACED;

	if (!follows || model_map(history->model, tenure->map)->fixup != FIXUP_MERGE) {
		if (follows)
			last->successor = tenure->map;
		g_array_set_size(reigns, reigns->len + 1);
		last = &g_array_index(reigns, struct reign, reigns->len - 1);
		last->tenure.map = tenure->map;
	}
	last->tenure.until = tenure->until;
	last->tenure.end = tenure->end;
	last->last_map = tenure->map;
	last->announcements++;
	last->samples += profile_map_samples(history->model, tenure->map);
	last->data_samples += touches_of_map(history->touches, tenure->map);
}

static void find_reigns(struct history *history, task_id task, const GArray *holders)
{
	struct model *model = history->model;
	/* The task's last group leads back through all its others, and through its ancestors'. */
	const group_id last = model_phase(model, model_task(model, task)->last_phase)->group;
	g_autoptr(GArray) tenures = g_array_new(FALSE, FALSE, sizeof(struct tenure));

	history_of_address(model,
			   locate_address(model, last, history->cursor, history->address).group,
			   holders, tenures);
	for (unsigned i = 0; i < tenures->len; i++)
		add_tenure(history, &g_array_index(tenures, struct tenure, i));
}

static const char *note_on(const struct history *history)
{
	if (!history->reigns->len)
		return _("No recorded map ever held this address.");
	if (!model_totals(history->model)->sees_unmaps)
		return _("Samples are those of the whole map. Unmaps are not seen, so an owner "
			 "lasts until the next is announced.");
	return _("Samples are those of the whole map.");
}

struct report *report_history(struct session *session, const char *arguments, GError **error)
{
	uint64_t address;

	if ((*arguments || !session_watch(session, &address)) &&
	    !lookup_address(session, arguments, &address, error))
		return NULL;
	g_free(session_take_remark(session)); /* that a name is gone, which the rows show */

	const struct touches *touches = session_touches(session, error);
	g_autoptr(GArray) holders = touches ? holders_find(session_model(session), address,
							   session_progress(session), error)
					    : NULL;

	if (!holders)
		return NULL;

	struct history *history = report_new(&type, sizeof *history);

	history->touches = touches;
	history->model = session_model(session);
	history->symbols = session_symbols(session);
	history->address = address;
	history->cursor = session_moment(session);
	history->reigns = g_array_new(FALSE, TRUE, sizeof(struct reign));
	find_reigns(history, session_task(session), holders);

	g_autofree char *task = task_label(history->model, session_task(session), history->cursor);

	history->report.row_count = history->reigns->len;
	/* TRANSLATORS: an address, and a task such as "812 make". */
	history->report.title = g_strdup_printf(_("Owners of %s in %s and its ancestors"),
						hex_text(address).text, task);
	history->report.note = g_strdup(note_on(history));
	return &history->report;
}
