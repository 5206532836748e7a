#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/parse.h"
#include "query/reports/reports.h"

enum {
	GROUP,
	START,
	END,
	PERMS,
	OFFSET,
	ORIGIN,
	PATH,
	EVENT,
	ORIGIN_PID,
	INHERITED,
	FORK_EVENT,
	SPLIT,
	CAUSE
};

#define MAP_COLUMNS                                                                                \
	[START] = { "start", N_("START") }, [END] = { "end", N_("END") },                          \
	[PERMS] = { "perms", N_("PERM") }, [OFFSET] = { "offset", N_("OFFSET") },                  \
	[ORIGIN] = { "origin", N_("ORIGIN") }, [PATH] = { "path", N_("FILE") },                    \
	[EVENT] = { "event", NULL }, [ORIGIN_PID] = { "origin_pid", NULL },                        \
	[INHERITED] = { "inherited", NULL }, [FORK_EVENT] = { "fork_event", NULL },                \
	[SPLIT] = { "split", NULL }, [CAUSE] = { "cause", NULL }

static const struct column one_group_columns[] = { [GROUP] = { "group", NULL }, MAP_COLUMNS };
static const struct column all_groups_columns[] = { [GROUP] = { "group", N_("GROUP") },
						    MAP_COLUMNS };

enum {
	SLICE_ROWS = 256,
};

const char *const maps_words[] = { "all", "kernel", NULL };

/* A group's rows. */
struct section {
	group_id group;
	size_t first_row;
};

struct maps {
	struct report report;
	struct model *model;
	event_id moment;
	GArray *sections;
	struct section loaded; /* the rows whose pieces are at hand */
	GArray *pieces;
};

static const struct section *load_slice(struct maps *maps, size_t index)
{
	const struct section *sections = (struct section *)maps->sections->data;
	unsigned low = 0;

	if (index - maps->loaded.first_row < maps->pieces->len)
		return &maps->loaded;
	for (unsigned left = maps->sections->len; left > 1; left -= left / 2)
		if (sections[low + left / 2].first_row <= index)
			low += left / 2;

	const uint32_t first = (index - sections[low].first_row) / SLICE_ROWS * SLICE_ROWS;

	maps->loaded = (struct section){ sections[low].group, sections[low].first_row + first };
	model_slice(maps->model, maps->loaded.group, maps->moment, first, SLICE_ROWS, maps->pieces);
	return &maps->loaded;
}

static void append_origin(GString *out, const struct model *model, const struct piece *piece,
			  const struct group *group)
{
	const struct map *map = model_map(model, piece->map);

	g_string_append_c(out, '#');
	describe_number(out, map->event);
	if (map->event < group->born) {
		const int32_t parent =
			model_task(model, model_group(model, group->source)->task)->pid;
		const int32_t origin = model_task(model, model_map_origin(model, piece->map))->pid;

		if (origin != parent)
			/* TRANSLATORS: the process that first mapped it, the parent, and the fork's
			 * event.
			 */
			g_string_append_printf(out, _(" by %d, inherited from %d at #%u"), origin,
					       parent, group->born);
		else
			g_string_append_printf(out, _(", inherited from %d at #%u"), parent,
					       group->born);
	}
	if (map->cause == MAP_CLOSING)
		g_string_append(out, _(", inferred"));
	if (map->cause == MAP_MOVED)
		g_string_append(out, _(", remapped"));
	if (piece->start != map->start || piece->end != map->end)
		g_string_append(out, _(", split"));
}

static enum row_mark mark_of(const struct maps *maps, group_id group, const struct piece *piece)
{
	const struct model *model = maps->model;
	const struct map *own = model_map(model, piece->map);
	const struct map *cause = model_map(model, model_event_map(model, maps->moment));

	if (own->event == maps->moment)
		return MARK_ADDED;
	if (cause->event != maps->moment || !cause->victims ||
	    model_event_phase(model, maps->moment)->group != group)
		return MARK_NONE;
	if (piece->end == cause->start && own->end > cause->start)
		return MARK_BEFORE;
	return piece->start == cause->end && own->start < cause->end ? MARK_AFTER : MARK_NONE;
}

static void fill(struct report *report, size_t index, struct row *row)
{
	static const char *const causes[] = {
		[MAP_ANNOUNCED] = "announced",
		[MAP_SNAPSHOT] = "snapshot",
		[MAP_CLOSING] = "inferred",
		[MAP_MOVED] = "remapped",
	};
	struct maps *maps = (struct maps *)report;
	const struct model *model = maps->model;
	const struct section *section = load_slice(maps, index);
	const struct group *group = model_group(model, section->group);
	const struct piece *piece =
		&g_array_index(maps->pieces, struct piece, index - section->first_row);
	const struct map *map = model_map(model, piece->map);
	const task_id origin = model_map_origin(model, piece->map);

	row->cells[GROUP] = cell_id(section->group);
	row->cells[START] = cell_address(piece->start);
	row->cells[END] = cell_address(piece->end);
	row->cells[PERMS] = cell_text(describe_perms(map->perms));
	row->cells[OFFSET] = cell_offset(row, model, piece);
	append_origin(row_compose(row), model, piece, group);
	row->cells[ORIGIN] = cell_composed(row);
	row->cells[PATH] = cell_path(row, model, piece->map);
	row->cells[EVENT] = cell_event(map->event);
	row->cells[ORIGIN_PID] = cell_if(origin, cell_id(model_task(model, origin)->pid));
	row->cells[INHERITED] = cell_flag(map->event < group->born);
	row->cells[FORK_EVENT] = cell_event(map->event < group->born ? group->born : 0);
	row->cells[SPLIT] = cell_flag(piece->start != map->start || piece->end != map->end);
	row->cells[CAUSE] = cell_text(causes[map->cause]);
	row->link = (struct link){ .event = map->event, .piece = *piece, .address = piece->start };
	row->mark = mark_of(maps, section->group, piece);
}

static void clear(struct report *report)
{
	const struct maps *maps = (struct maps *)report;

	g_array_unref(maps->sections);
	g_array_unref(maps->pieces);
}

static const struct report_type one_group_type = { REPORT_COLUMNS(one_group_columns), .fill = fill,
						   .clear = clear };
static const struct report_type all_groups_type = { REPORT_COLUMNS(all_groups_columns),
						    .fill = fill, .clear = clear };

static struct maps *maps_new(const struct report_type *type, struct model *model, event_id moment)
{
	struct maps *maps = report_new(type, sizeof *maps);

	maps->model = model;
	maps->moment = moment;
	maps->sections = g_array_new(FALSE, FALSE, sizeof(struct section));
	maps->pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	return maps;
}

static void add_group(struct maps *maps, group_id id)
{
	const struct group *group = model_group(maps->model, id);
	const struct section section = { id, maps->report.row_count };

	if (group->born > maps->moment || group->origin == GROUP_UNUSED)
		return;
	maps->report.row_count += model_piece_count(maps->model, id, maps->moment);
	if (maps->report.row_count > section.first_row)
		g_array_append_val(maps->sections, section);
}

/* The latest loss of records since the group began, or 0. */
static event_id loss_within(const struct model *model, group_id group, event_id moment)
{
	const GArray *losses = model_losses(model);

	for (unsigned i = losses->len; i--;) {
		const event_id loss = g_array_index(losses, event_id, i);

		if (loss <= moment)
			return loss > model_group(model, group)->born ? loss : 0;
	}
	return 0;
}

static struct report *maps_of_task(const struct session *session)
{
	struct model *model = session_model(session);
	struct maps *maps = maps_new(&one_group_type, model, session_moment(session));
	const struct task *task = model_task(model, session_task(session));
	g_autofree char *label = task_label(model, session_task(session), maps->moment);
	g_autoptr(GString) size = g_string_new(NULL);

	add_group(maps, session_group(session));
	describe_size(size, maps->report.row_count
				    ? model_mapped_size(model, session_group(session), maps->moment)
				    : 0);
	maps->report.title = g_strdup_printf(_("Maps of %s at #%u: group %u, %s"), label,
					     maps->moment, session_group(session), size->str);

	const event_id loss = loss_within(model, session_group(session), maps->moment);

	if (task->born > maps->moment)
		maps->report.note =
			g_strdup_printf(_("This task is not born until #%u."), task->born);
	else if (loss)
		maps->report.note = g_strdup_printf(
			_("Records were lost before #%u: these maps are doubtful."), loss);
	else if (!maps->report.row_count)
		maps->report.note = g_strdup(_("No map is known here."));
	else if (!task_is_alive(task, maps->moment))
		maps->report.note = g_strdup_printf(
			_("This task ended at #%u; these are its last maps."), task->ended);
	return &maps->report;
}

struct report *report_maps(struct session *session, const char *arguments, GError **error)
{
	struct model *model = session_model(session);
	const event_id cursor = session_place(session).cursor;

	if (!*arguments)
		return maps_of_task(session);

	const int word = parse_word(arguments, maps_words, error);

	if (word < 0)
		return NULL;

	const bool all = word == 0;
	struct maps *maps = maps_new(all ? &all_groups_type : &one_group_type, model, cursor);

	for (group_id group = 1; group <= model_totals(model)->groups; group++)
		if (all || group == model_kernel_group(model))
			add_group(maps, group);
	maps->report.title = g_strdup_printf(
		all ? _("Maps of every group at #%u") : _("Maps of the kernel at #%u"), cursor);
	return &maps->report;
}
