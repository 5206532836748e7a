#include "config.h"

#include "model/search.h"
#include "model/store.h"

enum {
	STRETCH = 128,
};

struct pattern {
	event_class mask;
	event_class kind;
	event_class least;
	group_id first_group;
	group_id more_groups;
};

static inline bool matches(event_class class, struct pattern pattern)
{
	return ((class & pattern.mask) == pattern.kind) & (class >= pattern.least);
}

static inline bool has_group(const struct model *model, event_id event, struct pattern pattern)
{
	return phase_at(model, facts_at(model, event)->phase)->group - pattern.first_group <=
	       pattern.more_groups;
}

static inline bool has_fixup(event_class class)
{
	return class > CLASS_KIND_MASK;
}

static bool stretch_has_group(const struct model *model, event_id first, struct pattern pattern)
{
	bool found = false;

#pragma GCC unroll 8
	for (unsigned i = 0; i < STRETCH; i++)
		found |= has_group(model, first + i, pattern);
	return found;
}

/* False if the stretch may have a match. With no branch, the compiler tests many events at once. */
static bool pass_stretch(const struct model *model, event_id first, struct pattern pattern,
			 unsigned *passed_fixups)
{
	const event_class *classes = class_at(model, first);
	uint8_t found = 0;
	uint8_t fixups = 0;

	for (unsigned i = 0; i < STRETCH; i++) {
		found += matches(classes[i], pattern);
		fixups += has_fixup(classes[i]);
	}
	if (found && (!pattern.first_group || stretch_has_group(model, first, pattern)))
		return false;
	*passed_fixups += fixups;
	return true;
}

event_id search_events(const struct model *model, event_id event, struct event_search *search)
{
	const event_class mask = search->kind == EVENT_KINDS ? 0 : CLASS_KIND_MASK;
	const struct pattern pattern = {
		.mask = mask,
		.kind = search->kind & mask,
		.least = search->least_fixup << CLASS_FIXUP_SHIFT,
		.first_group = search->first_group,
		.more_groups = (search->last_group ?: UINT32_MAX) - search->first_group,
	};
	const event_id count = model->totals.events;
	const int direction = search->direction;

	for (event += direction; event - 1 < count; event += direction) {
		const event_id first = direction > 0 ? event : event - (STRETCH - 1);
		const bool starts_stretch = event % STRETCH == 0 && count - event >= STRETCH;

		if (starts_stretch && pass_stretch(model, first, pattern, &search->passed_fixups))
			event += direction * (STRETCH - 1);
		else if (matches(*class_at(model, event), pattern) &&
			 has_group(model, event, pattern))
			return event;
		else
			search->passed_fixups += has_fixup(*class_at(model, event));
	}
	return 0;
}
