#include "config.h"

#include "live/doubts.h"

#include <sys/mman.h>

enum {
	HIGHEST_ERRNO = 4095,
	/* The arguments of munmap, mremap and shmdt. */
	ADDRESS = 0,
	LENGTH = 1,
	NEW_LENGTH = 2,
	FLAGS = 3,
};

static uint64_t round_to_page(uint64_t size)
{
	return (size + page_size() - 1) & ~(uint64_t)(page_size() - 1);
}

/* Empty where the kernel would refuse the arguments. */
static struct range pages(uint64_t start, uint64_t length)
{
	const uint64_t end = start + round_to_page(length);

	return (struct range){ start, start % page_size() || end > USER_SPACE.end ? start : end };
}

static struct range source_of(const struct call *call)
{
	return pages(call->arguments[ADDRESS], call->arguments[LENGTH]);
}

bool call_failed(uint64_t result)
{
	return result >= (uint64_t)-HIGHEST_ERRNO;
}

void doubts_clear(struct doubts *doubts)
{
	ranges_clear(&doubts->unsure);
	ranges_clear(&doubts->covered);
	ranges_clear(&doubts->cuts);
}

bool doubts_remain(const struct doubts *doubts)
{
	return ranges_count(&doubts->unsure);
}

void doubts_inherit(struct doubts *child, const struct doubts *parent)
{
	ranges_add_all(&child->unsure, &parent->unsure);
	ranges_add_all(&child->unsure, &parent->covered);
}

void doubts_settle(struct doubts *doubts, struct range range)
{
	ranges_remove(&doubts->unsure, range);
	ranges_remove(&doubts->covered, range);
}

/* A source is settled at the entry: by the exit, another thread may have put something there. */
void doubts_enter_call(struct doubts *doubts, struct call *call)
{
	if (call->entry->call == CALL_MREMAP) {
		/* With a length of 0, mremap duplicates a shared map. */
		const struct range source =
			pages(call->arguments[ADDRESS], MAX(call->arguments[LENGTH], 1));

		call->doubtful_source |= ranges_overlap(&doubts->unsure, source) ||
					 ranges_overlap(&doubts->covered, source);
	}
	if (call->entry->call == CALL_MREMAP || call->entry->call == CALL_MUNMAP)
		doubts_settle(doubts, source_of(call));
}

static struct range exit_mremap(struct doubts *doubts, const struct call *call, uint64_t result)
{
	const struct range none = { 0, 0 };
	const struct range destination =
		call_failed(result) ? none : pages(result, call->arguments[NEW_LENGTH]);

	doubts_settle(doubts, destination);
	if (!call->doubtful_source)
		return none;
	if (call_failed(result) || call->arguments[FLAGS] & MREMAP_DONTUNMAP)
		ranges_add(&doubts->unsure, source_of(call));
	ranges_add(&doubts->unsure, destination);
	return destination;
}

struct range doubts_exit_call(struct doubts *doubts, const struct call *call, uint64_t result)
{
	const enum call_kind kind = call->entry->call;

	if (kind == CALL_MREMAP)
		return exit_mremap(doubts, call, result);
	/* These do not say how much they unmapped. */
	if ((kind == CALL_BRK || kind == CALL_SHMDT) && ranges_count(&doubts->covered)) {
		const uint64_t cut = kind == CALL_BRK ? result : call->arguments[ADDRESS];

		ranges_add(&doubts->cuts, pages(round_to_page(cut), 1));
	}
	return (struct range){ 0, 0 };
}

void doubts_begin_read(struct doubts *doubts)
{
	ranges_clear(&doubts->covered);
	doubts->covered.items = g_steal_pointer(&doubts->unsure.items);
}

struct ranges doubts_end_read(struct doubts *doubts, const struct proc_maps *maps)
{
	struct ranges right = { g_steal_pointer(&doubts->covered.items) };
	uint64_t listed = 0;

	for (unsigned i = 0; i < maps->maps->len; i++) {
		const struct range map = g_array_index(maps->maps, struct proc_map, i).range;
		const struct range cut = ranges_first_within(&doubts->cuts, map);

		if (!range_is_empty(cut)) {
			ranges_remove(&right, (struct range){ cut.start, map.end });
			ranges_add(&doubts->unsure, (struct range){ cut.start, map.end });
		}
		listed = map.end;
	}
	if (maps->timed_out)
		ranges_remove(&right, (struct range){ listed, UINT64_MAX });
	ranges_clear(&doubts->cuts);
	return right;
}
