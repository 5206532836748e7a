#include "config.h"

#include <string.h>

#include "base/order.h"
#include "base/table.h"
#include "perfdata/sorter.h"

enum {
	BATCH = 512,
};

/* The part of a sorted run that still waits. */
struct run {
	uint64_t time; /* of its next entry */
	uint32_t next; /* in `waiting` */
	uint32_t end;
};

struct sorter {
	sorter_sink *sink;
	void *data;
	struct table waiting; /* of struct timed_entry, by arrival */
	GArray *runs;         /* the last one's end is set only when releasing */
	uint64_t last_time;
	uint64_t newest;
	uint64_t round_limit;
};

struct sorter *sorter_new(sorter_sink *sink, void *data)
{
	struct sorter *sorter = g_new0(struct sorter, 1);

	sorter->sink = sink;
	sorter->data = data;
	sorter->runs = g_array_new(FALSE, FALSE, sizeof(struct run));
	return sorter;
}

void sorter_free(struct sorter *sorter)
{
	table_clear(&sorter->waiting);
	g_array_unref(sorter->runs);
	g_free(sorter);
}

static void close_last_run(struct sorter *sorter)
{
	if (sorter->runs->len)
		g_array_index(sorter->runs, struct run, sorter->runs->len - 1).end =
			sorter->waiting.count;
}

void sorter_add(struct sorter *sorter, uint64_t time, struct entry entry)
{
	if (G_UNLIKELY(time < sorter->last_time || !sorter->waiting.count)) {
		const struct run run = { .time = time, .next = sorter->waiting.count };

		/* perf forgets the newest time whenever nothing waits. */
		if (!sorter->waiting.count)
			sorter->newest = 0;
		close_last_run(sorter);
		g_array_append_val(sorter->runs, run);
	}
	sorter->last_time = time;
	sorter->newest = MAX(sorter->newest, time);
	*table_add(&sorter->waiting, struct timed_entry) = (struct timed_entry){ time, entry };
}

static inline bool precedes(struct run a, struct run b)
{
	return a.time < b.time || (a.time == b.time && a.next < b.next);
}

static inline void sift_down(struct run *heap, unsigned count, unsigned at, struct run run)
{
	for (unsigned child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && precedes(heap[child + 1], heap[child]);
		if (!precedes(heap[child], run))
			break;
		heap[at] = heap[child];
	}
	heap[at] = run;
}

/* Leaves the runs that still wait, in no order. The earliest is in hand, and the rest are a heap.
 */
static void merge_up_to(struct sorter *sorter, uint64_t limit)
{
	const struct timed_entry *waiting = sorter->waiting.entries;
	struct run *heap = (struct run *)sorter->runs->data;
	unsigned count = sorter->runs->len;
	struct timed_entry batch[BATCH];
	unsigned batched = 0;
	struct run run = { 0 };

	for (unsigned i = count; i--;)
		sift_down(heap, count, i, heap[i]);
	while (run.next < run.end || count) {
		if (run.next < run.end)
			run.time = waiting[run.next].time;
		if (run.next == run.end) {
			run = heap[0];
			count--;
			sift_down(heap, count, 0, heap[count]);
		} else if (count && precedes(heap[0], run)) {
			const struct run later = run;

			run = heap[0];
			sift_down(heap, count, 0, later);
		}
		if (run.time > limit) {
			heap[count++] = run;
			break;
		}
		batch[batched++] = waiting[run.next++];
		if (batched == BATCH) {
			sorter->sink(batch, batched, sorter->data);
			batched = 0;
		}
	}
	if (batched)
		sorter->sink(batch, batched, sorter->data);
	g_array_set_size(sorter->runs, count);
}

static int compare_arrivals(const void *a, const void *b)
{
	return ORDER(((const struct run *)a)->next, ((const struct run *)b)->next);
}

/* What stays is released by the next marker, so nothing is moved twice. */
static void keep_the_rest(struct sorter *sorter)
{
	struct timed_entry *waiting = sorter->waiting.entries;
	struct run *runs = (struct run *)sorter->runs->data;
	uint32_t kept = 0;

	g_array_sort(sorter->runs, compare_arrivals);
	for (unsigned i = 0; i < sorter->runs->len; i++) {
		const uint32_t length = runs[i].end - runs[i].next;

		if (kept != runs[i].next)
			memmove(waiting + kept, waiting + runs[i].next, length * sizeof *waiting);
		runs[i] = (struct run){ runs[i].time, kept, kept + length };
		kept += length;
	}
	sorter->waiting.count = kept;
	sorter->last_time = kept ? waiting[kept - 1].time : 0;
}

static void release_up_to(struct sorter *sorter, uint64_t limit)
{
	close_last_run(sorter);
	merge_up_to(sorter, limit);
	keep_the_rest(sorter);
}

void sorter_end_round(struct sorter *sorter)
{
	release_up_to(sorter, sorter->round_limit);
	sorter->round_limit = sorter->newest;
}

void sorter_release_all(struct sorter *sorter)
{
	release_up_to(sorter, UINT64_MAX);
	sorter->round_limit = 0;
	table_clear(&sorter->waiting);
}
