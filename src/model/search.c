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
};

static inline bool matches(struct pattern pattern, event_class class)
{
	return ((class & pattern.mask) == pattern.kind) & (class >= pattern.least);
}

static inline bool has_fixup(event_class class)
{
	return class > CLASS_KIND_MASK;
}

/* False if the stretch from @first has a match. With no branch, the compiler tests many at once. */
static bool pass_stretch(const event_class *first, struct pattern pattern, unsigned *passed_fixups)
{
	uint8_t found = 0;
	uint8_t fixups = 0;

	for (unsigned i = 0; i < STRETCH; i++) {
		found += matches(pattern, first[i]);
		fixups += has_fixup(first[i]);
	}
	*passed_fixups += found ? 0 : fixups;
	return !found;
}

event_id search_events(const struct model *model, event_id event, struct event_search *search)
{
	const event_class mask = search->kind == EVENT_KINDS ? 0 : CLASS_KIND_MASK;
	const struct pattern pattern = { mask, search->kind & mask,
					 search->least_fixup << CLASS_FIXUP_SHIFT };
	const event_id count = model->totals.events;
	const int direction = search->direction;

	for (event += direction; event - 1 < count; event += direction) {
		const event_id first = direction > 0 ? event : event - (STRETCH - 1);
		const bool starts_stretch = event % STRETCH == 0 && count - event >= STRETCH;

		if (starts_stretch &&
		    pass_stretch(class_at(model, first), pattern, &search->passed_fixups))
			event += direction * (STRETCH - 1);
		else if (matches(pattern, *class_at(model, event)))
			return event;
		else
			search->passed_fixups += has_fixup(*class_at(model, event));
	}
	return 0;
}
