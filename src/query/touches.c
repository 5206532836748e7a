#include "config.h"

#include "base/i18n.h"
#include "model/sample.h"
#include "query/touches.h"

static void count_sample(struct touches *touches, struct model *model, event_id event)
{
	struct record sample;

	recording_read(model_recording(model), event, &sample);
	if (!model_attr_serves_replay(model, sample.attr->index))
		g_array_index(touches->by_map, uint32_t,
			      sample_data(model, event, &sample).piece.map)++;
}

bool touches_update(struct touches *touches, struct model *model, const struct progress *progress,
		    GError **error)
{
	const struct model_totals *totals = model_totals(model);

	if (!recording_samples(model_recording(model), PERF_SAMPLE_ADDR))
		return true;
	if (!touches->by_map)
		touches->by_map = g_array_new(FALSE, TRUE, sizeof(uint32_t));
	g_array_set_size(touches->by_map, totals->maps + 1);
	while (touches->counted < totals->events) {
		const event_id event = ++touches->counted;

		if (model_event_kind(model, event) == EVENT_SAMPLE)
			count_sample(touches, model, event);
		if (!progress_step(progress, N_("Counting samples"), event, totals->events, error))
			return false;
	}
	return true;
}

void touches_clear(struct touches *touches)
{
	g_clear_pointer(&touches->by_map, g_array_unref);
}

uint32_t touches_of_map(const struct touches *touches, map_id map)
{
	return touches->by_map ? g_array_index(touches->by_map, uint32_t, map) : 0;
}
