#include "config.h"

#include "base/error.h"
#include "query/describe.h"
#include "query/lookup.h"
#include "query/parse.h"
#include "query/reports/diff.h"

enum {
	WORD_FIRST,
	WORD_LAST,
	WORD_PEAK,
	WORD_PID
};

const char *const diff_words[] = { "first", "last", "peak", "pid", NULL };

static const struct column columns[] = { DIFF_COLUMNS };

struct diff {
	struct report report;
	const struct model *model;
	GArray *differences;
};

void diff_fill(struct row *row, const struct model *model, const struct difference *difference)
{
	const struct piece *piece = &difference->piece;
	const struct map *map = model_map(model, piece->map);

	if (row->audience == FOR_PEOPLE)
		row->cells[DIFF_CHANGE] = cell_text(difference->is_second ? "+" : "-");
	else
		row->cells[DIFF_CHANGE] = cell_text(difference->is_second ? "added" : "removed");
	row->cells[DIFF_START] = cell_address(piece->start);
	row->cells[DIFF_END] = cell_address(piece->end);
	row->cells[DIFF_PERMS] = cell_text(describe_perms(map->perms));
	row->cells[DIFF_OFFSET] = cell_if(cell_offset(row, model, piece).type != CELL_NULL,
					  cell_address(difference->offset));
	row->cells[DIFF_EVENT] = cell_event(map->event);
	row->cells[DIFF_PATH] = cell_path(row, model, piece->map);
	row->link = (struct link){ .event = map->event, .address = piece->start };
	row->mark = difference->is_second ? MARK_ADDED : MARK_REMOVED;
}

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct diff *diff = (struct diff *)report;

	diff_fill(row, diff->model, &g_array_index(diff->differences, struct difference, index));
}

static void clear(struct report *report)
{
	g_array_unref(((struct diff *)report)->differences);
}

static const struct report_type type = { REPORT_COLUMNS(columns), .fill = fill, .clear = clear };

/* A task at a moment. */
struct view {
	task_id task;
	event_id event;
};

static bool is_time(const char *text)
{
	uint64_t number;

	return !parse_count(text, &number) && parse_time(text, &(struct typed_time){ 0 }, NULL);
}

static bool parse_moment(struct session *session, const char *text, event_id *out, GError **error)
{
	const struct model *model = session_model(session);

	switch (parse_word(text, diff_words, NULL)) {
	case WORD_FIRST:
		*out = MIN(1, model_totals(model)->events);
		return true;
	case WORD_LAST:
		*out = model_totals(model)->events;
		return true;
	case WORD_PEAK:
		*out = model_peak(model, session_group(session));
		return true;
	default:
		return is_time(text) ? lookup_time(session, text, out, error)
				     : lookup_event(session, text, out, error);
	}
}

static bool parse_views(struct session *session, const char *arguments, struct view views[2],
			GError **error)
{
	g_auto(GStrv) words = g_strsplit(arguments, " ", 2);

	if (!*arguments)
		return fail(error, ERROR_USAGE,
			    _("give one or two moments (#812, a time, first, last or peak), or "
			      "\"pid PID\""));
	if (parse_word(words[0], diff_words, NULL) == WORD_PID)
		return (views[1].task = lookup_task(session, words[1] ? words[1] : "", error));

	/* What can be no moment may be a task; if it is neither, the moment's error is told. */
	if (!parse_moment(session, words[0], &views[0].event, NULL))
		return (views[1].task = lookup_task(session, arguments, NULL)) ||
		       parse_moment(session, words[0], &views[0].event, error);
	return !words[1] || parse_moment(session, words[1], &views[1].event, error);
}

static struct side side_of(struct model *model, struct view view)
{
	const bool is_born = model_task(model, view.task)->born <= view.event;

	return (struct side){ model,
			      is_born ? model_task_phase(model, view.task, view.event)->group : 0,
			      task_moment(model, view.task, view.event) };
}

struct report *report_diff(struct session *session, const char *arguments, GError **error)
{
	struct model *model = session_model(session);
	const struct view here = { session_task(session), session_place(session).cursor };
	struct view views[2] = { here, here };

	if (!parse_views(session, arguments, views, error))
		return NULL;

	struct diff *diff = report_new(&type, sizeof *diff);
	g_autofree char *first = task_label(model, views[0].task, views[0].event);
	g_autofree char *second = task_label(model, views[1].task, views[1].event);

	diff->model = model;
	diff->differences = difference_find(side_of(model, views[0]), side_of(model, views[1]));
	diff->report.row_count = diff->differences->len;
	diff->report.title = g_strdup_printf(_("Maps of %s at #%u (-) and of %s at #%u (+)"), first,
					     views[0].event, second, views[1].event);
	if (!diff->report.row_count)
		diff->report.note = g_strdup(_("They are the same."));
	return &diff->report;
}
