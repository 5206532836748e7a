/*
 * Lists that run back through time, such as a task's phases. Each link also has a short cut, at
 * distances that follow the skew binary numbers, so a moment is found in logarithmic time.
 */
#pragma once

#include "base/table.h"
#include "perfdata/recording.h"

struct chain_link {
	event_id since;
	uint32_t previous;
	uint32_t short_cut;
	uint32_t depth;
};

static inline const struct chain_link *chain_link_at(const struct table *links, uint32_t link)
{
	return table_at(links, struct chain_link, link);
}

/* Gives the new link's number. Link 0 must be there, as zeros. */
static inline uint32_t chain_add(struct table *links, uint32_t previous, event_id since)
{
	struct chain_link *link = table_add(links, struct chain_link);
	const struct chain_link *before = chain_link_at(links, previous);
	const struct chain_link *near = chain_link_at(links, before->short_cut);
	const struct chain_link *far = chain_link_at(links, near->short_cut);
	const bool joins = before->depth - near->depth == near->depth - far->depth;

	*link = (struct chain_link){ since, previous, joins ? near->short_cut : previous,
				     before->depth + 1 };
	return links->count - 1;
}

/* From @last back, the first link that began at or before @event; else the oldest. */
static inline uint32_t chain_find(const struct table *links, uint32_t last, event_id event)
{
	for (const struct chain_link *link;
	     (link = chain_link_at(links, last))->since > event && link->previous;)
		last = chain_link_at(links, link->short_cut)->since > event ? link->short_cut
									    : link->previous;
	return last;
}
