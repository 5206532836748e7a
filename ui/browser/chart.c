#include "config.h"

#include "base/i18n.h"
#include "base/order.h"
#include "ui/browser/chart.h"

enum {
	/* Of more maps than this, an even selection decides where the bands lie. */
	RANGES_MAX = 20000,
};

struct edge {
	uint64_t address;
	int depth_change; /* 1 where a map starts, -1 where one ends, 0 at the ends of a hole */
};

event_id chart_last_event(const struct model *model, group_id group)
{
	const struct model_totals *totals = model_totals(model);
	event_id last = model_map(model, model_group(model, group)->last_map)->event;

	for (task_id id = 1; id <= totals->tasks; id++) {
		const struct task *task = model_task(model, id);
		event_id until = task->ended ?: totals->events;

		for (phase_id at = task->last_phase; at; at = model_phase(model, at)->previous) {
			if (model_phase(model, at)->group == group)
				last = MAX(last, until);
			until = model_phase(model, at)->since - 1;
		}
	}
	return MAX(last, model_group(model, group)->born);
}

static void add_range(GArray *edges, uint64_t start, uint64_t end, bool is_hole)
{
	const struct edge ends[] = { { start, !is_hole }, { end, -!is_hole } };

	g_array_append_vals(edges, ends, G_N_ELEMENTS(ends));
}

static int compare_edges(const void *first, const void *second)
{
	const uint64_t a = ((const struct edge *)first)->address;
	const uint64_t b = ((const struct edge *)second)->address;

	return ORDER(a, b);
}

/* Whether any map was left out. */
static bool gather_edges(const struct model *model, group_id group, const GArray *first_pieces,
			 GArray *edges)
{
	size_t count = first_pieces->len;

	for (map_id map = model_group(model, group)->first_map; map;
	     map = model_map(model, map)->next)
		count++;

	const size_t stride = count / RANGES_MAX + 1;
	size_t number = 0;

	for (guint i = 0; i < first_pieces->len; i += stride) {
		const struct piece *piece = &g_array_index(first_pieces, struct piece, i);

		add_range(edges, piece->start, piece->end, false);
	}
	for (map_id id = model_group(model, group)->first_map; id;
	     id = model_map(model, id)->next) {
		const struct map *map = model_map(model, id);

		if (number++ % stride == 0)
			add_range(edges, map->start, map->end, map_is_hole(map));
	}
	g_array_sort(edges, compare_edges);
	return stride > 1;
}

static void join_bands(GArray *bands, unsigned count)
{
	struct band *all = (struct band *)bands->data;

	for (size_t i = 0; i < count; i++)
		all[i] = (struct band){ .start = all[i * bands->len / count].start,
					.end = all[(i + 1) * bands->len / count - 1].end };
	g_array_set_size(bands, count);
}

static void find_bands(struct chart *chart, const struct model *model, const GArray *first_pieces,
		       unsigned most)
{
	g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
	int depth = 0;

	chart->coarse = gather_edges(model, chart->group, first_pieces, edges);
	for (guint i = 0; i + 1 < edges->len; i++) {
		const struct edge *edge = &g_array_index(edges, struct edge, i);
		const struct band band = { .start = edge->address, .end = edge[1].address };

		depth += edge->depth_change;
		if (depth > 0 && band.start < band.end)
			g_array_append_val(chart->bands, band);
	}
	if (chart->bands->len > most) {
		join_bands(chart->bands, most);
		chart->coarse = true;
	}
}

/* How many of the bands start below @address. */
static size_t bands_below(const struct chart *chart, uint64_t address)
{
	size_t low = 0;

	for (size_t high = chart->bands->len; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (chart_band(chart, middle)->start < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* @owners has one for each band. @column is -1 before the first. */
static void apply(struct chart *chart, map_id *owners, struct piece piece, int column)
{
	for (size_t band = bands_below(chart, piece.start);
	     band < chart->bands->len && chart_band(chart, band)->start < piece.end; band++) {
		owners[band] = piece.map;
		if (piece.map && column >= 0)
			chart_cell(chart, band, column)->owner = piece.map;
	}
}

struct sweep {
	struct model *model;
	const struct progress *progress;
	GError **error;
	event_id before; /* the last event ahead of the first column */
};

static bool note_event(const struct chart *chart, const struct sweep *sweep, uint64_t steps,
		       event_id event)
{
	return steps % 4096 || progress_report(sweep->progress, _("Charting"), event,
					       chart->ends[chart->width - 1], sweep->error);
}

static bool find_owners(struct chart *chart, const struct sweep *sweep, const GArray *first_pieces)
{
	g_autofree map_id *owners = g_new0(map_id, chart->bands->len + 1);
	map_id next = model_group(sweep->model, chart->group)->first_map;
	uint64_t steps = 0;

	for (guint i = 0; i < first_pieces->len; i++)
		apply(chart, owners, g_array_index(first_pieces, struct piece, i), -1);
	for (int column = -1; column < chart->width; column++) {
		const event_id end = column < 0 ? sweep->before : chart->ends[column];

		for (const struct map *map;
		     next && (map = model_map(sweep->model, next))->event <= end;
		     next = map->next) {
			if (!note_event(chart, sweep, ++steps, map->event))
				return false;
			apply(chart, owners,
			      (struct piece){ map->start, map->end, map_is_hole(map) ? 0 : next },
			      column);
		}
		if (column < 0)
			continue;
		for (size_t band = 0; band < chart->bands->len; band++)
			if (owners[band])
				chart_cell(chart, band, column)->owner = owners[band];
		chart->sizes[column] = model_mapped_size(sweep->model, chart->group, end);
	}
	return true;
}

/* The number of bands stands for the row of those with no owner. */
static void count_sample(struct chart *chart, const struct model *model, event_id event, int column)
{
	struct record record;
	size_t band = chart->bands->len;

	recording_read(model_recording(model), event, &record);
	if (record.mode != MODE_USER || model_attr_serves_replay(model, record.attr->index))
		return;
	if (model_event_map(model, event) && band)
		band = MAX(bands_below(chart, record.sample.ip + 1), 1) - 1;
	chart_cell(chart, band, column)->samples++;
}

static bool count_samples(struct chart *chart, const struct sweep *sweep)
{
	const struct model *model = sweep->model;
	event_id event = sweep->before + 1;

	for (int column = 0; column < chart->width; column++) {
		for (; event <= chart->ends[column]; event++) {
			if (!note_event(chart, sweep, event, event))
				return false;
			if (model_event_kind(model, event) == EVENT_SAMPLE &&
			    model_event_phase(model, event)->group == chart->group)
				count_sample(chart, model, event, column);
		}
	}
	return true;
}

static void sum_samples(struct chart *chart)
{
	const struct band ownerless = { 0 };

	g_array_append_val(chart->bands, ownerless);
	for (size_t band = 0; band < chart->bands->len; band++) {
		for (int column = 0; column < chart->width; column++) {
			const uint32_t samples = chart_cell(chart, band, column)->samples;

			chart_band(chart, band)->samples += samples;
			chart->most_samples = MAX(chart->most_samples, samples);
		}
	}
	if (!chart_band(chart, chart->bands->len - 1)->samples)
		g_array_set_size(chart->bands, chart->bands->len - 1);
}

struct chart *chart_new(struct model *model, group_id group, const struct axis *axis, int width,
			unsigned most_bands, const struct progress *progress, GError **error)
{
	const struct sweep sweep = { model, progress, error, axis_event(axis, width, -1) };
	g_autoptr(GArray) first_pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	struct chart *chart = g_new0(struct chart, 1);

	chart->group = group;
	chart->width = width;
	chart->bands = g_array_new(FALSE, FALSE, sizeof(struct band));
	chart->ends = g_new(event_id, width);
	chart->sizes = g_new(uint64_t, width);
	for (int column = 0; column < width; column++)
		chart->ends[column] = axis_event(axis, width, column);
	model_pieces(model, group, model_group(model, group)->born, first_pieces);
	find_bands(chart, model, first_pieces, most_bands);
	chart->cells = g_new0(struct chart_cell, (chart->bands->len + 1) * (size_t)width);
	if (!find_owners(chart, &sweep, first_pieces) || !count_samples(chart, &sweep)) {
		chart_free(chart);
		return NULL;
	}
	sum_samples(chart);
	return chart;
}

void chart_free(struct chart *chart)
{
	g_array_unref(chart->bands);
	g_free(chart->cells);
	g_free(chart->ends);
	g_free(chart->sizes);
	g_free(chart);
}
