#include "config.h"

#include <string.h>

#include "base/table.h"
#include "perfdata/sorter.h"

enum {
	BATCH = 512,
};

/* The part of a sorted run that still waits: indexes into `waiting`. */
struct run {
	uint32_t next;
	uint32_t end;
};

/* A run in the heap. Earlier runs win ties. */
struct head {
	uint64_t time;
	uint32_t run;
};

struct sorter {
	sorter_sink *sink;
	void *data;
	struct table waiting; /* of struct timed_entry, by arrival */
	GArray *runs;         /* the last one's end is set only when releasing */
	GArray *heap;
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
	sorter->heap = g_array_new(FALSE, FALSE, sizeof(struct head));
	return sorter;
}

void sorter_free(struct sorter *sorter)
{
	table_clear(&sorter->waiting);
	g_array_unref(sorter->runs);
	g_array_unref(sorter->heap);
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
		const struct run run = { .next = sorter->waiting.count };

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

static inline bool precedes(struct head a, struct head b)
{
	return a.time < b.time || (a.time == b.time && a.run < b.run);
}

static inline void sift_down(struct head *heap, unsigned count, unsigned at, struct head head)
{
	for (unsigned child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && precedes(heap[child + 1], heap[child]);
		if (!precedes(heap[child], head))
			break;
		heap[at] = heap[child];
	}
	heap[at] = head;
}

static void merge_up_to(struct sorter *sorter, uint64_t limit)
{
	const struct timed_entry *waiting = sorter->waiting.entries;
	struct run *runs = (struct run *)sorter->runs->data;
	unsigned count = sorter->runs->len;
	struct head *heap = (struct head *)g_array_set_size(sorter->heap, count)->data;
	struct timed_entry batch[BATCH];
	unsigned batched = 0;

	for (unsigned i = count; i--;)
		sift_down(heap, count, i, (struct head){ waiting[runs[i].next].time, i });

	while (count && heap[0].time <= limit) {
		struct head head = heap[0];
		struct run *run = &runs[head.run];

		batch[batched++] = waiting[run->next++];
		if (run->next < run->end)
			head.time = waiting[run->next].time;
		else
			head = heap[--count];
		sift_down(heap, count, 0, head);
		if (batched == BATCH) {
			sorter->sink(batch, batched, sorter->data);
			batched = 0;
		}
	}
	if (batched)
		sorter->sink(batch, batched, sorter->data);
}

/* What stays is released by the next marker, so nothing is moved twice. */
static void keep_the_rest(struct sorter *sorter)
{
	struct timed_entry *waiting = sorter->waiting.entries;
	struct run *runs = (struct run *)sorter->runs->data;
	unsigned kept_runs = 0;
	uint32_t kept = 0;

	for (unsigned i = 0; i < sorter->runs->len; i++) {
		const uint32_t length = runs[i].end - runs[i].next;

		if (!length)
			continue;
		if (kept != runs[i].next)
			memmove(waiting + kept, waiting + runs[i].next, length * sizeof *waiting);
		runs[kept_runs++] = (struct run){ kept, kept + length };
		kept += length;
	}
	g_array_set_size(sorter->runs, kept_runs);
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
