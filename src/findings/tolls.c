#include "config.h"

#include "base/order.h"
#include "findings/kinds.h"
#include "findings/tolls.h"

enum {
	STRAY_SAMPLES = 2,
	SIZABLE_PERCENT = 1,
	COMMON_PERCENT = 10,
};

struct hits {
	uint64_t samples;
	uint64_t instructions;
};

struct entry {
	struct toll toll;
	struct hits *by_attr;
	event_id last_sample;
};

struct tolls {
	const struct model *model;
	unsigned attr_count;
	uint64_t *profile; /* how many samples each perf event has */
	struct entry entries[FINDING_KINDS];
};

struct tolls *tolls_new(const struct model *model)
{
	struct tolls *tolls = g_new0(struct tolls, 1);

	tolls->model = model;
	tolls->attr_count = recording_attr_count(model_recording(model));
	tolls->profile = g_new0(uint64_t, tolls->attr_count);
	for (uint32_t id = 1; id <= model_totals(model)->tallies; id++)
		tolls->profile[model_tally(model, id)->attr] += model_tally(model, id)->samples;
	return tolls;
}

static struct heaps heaps_new(void)
{
	return (struct heaps){ g_array_new(FALSE, FALSE, sizeof(struct heap)),
			       g_hash_table_new(NULL, NULL) };
}

static void heaps_clear(struct heaps *heaps)
{
	g_clear_pointer(&heaps->list, g_array_unref);
	g_clear_pointer(&heaps->numbers, g_hash_table_unref);
}

void tolls_free(struct tolls *tolls)
{
	for (size_t i = 0; i < FINDING_KINDS; i++) {
		heaps_clear(&tolls->entries[i].toll.processes);
		heaps_clear(&tolls->entries[i].toll.culprits);
		g_free(tolls->entries[i].by_attr);
	}
	g_free(tolls->profile);
	g_free(tolls);
}

static void pile(const struct heaps *heaps, const void *key, const struct heap *more)
{
	const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(heaps->numbers, key));

	if (!number) {
		g_array_append_vals(heaps->list, more, 1);
		g_hash_table_insert(heaps->numbers, (void *)key,
				    GUINT_TO_POINTER(heaps->list->len));
		return;
	}

	struct heap *heap = &g_array_index(heaps->list, struct heap, number - 1);

	heap->count += more->count;
	heap->last = more->last;
}

void tolls_count(struct tolls *tolls, const struct strike *strike, task_id task, uint64_t count)
{
	struct entry *entry = &tolls->entries[strike->kind];
	const struct heap heap = { *strike, model_task(tolls->model, task)->leader, strike->event,
				   count };

	if (!entry->by_attr) {
		entry->by_attr = g_new0(struct hits, MAX(tolls->attr_count, 1));
		entry->toll.processes = heaps_new();
		entry->toll.culprits = heaps_new();
	}
	entry->toll.count += count;
	pile(&entry->toll.processes, GUINT_TO_POINTER(heap.process), &heap);
	if (strike->culprit)
		pile(&entry->toll.culprits, strike->culprit, &heap);
}

void tolls_strike(struct tolls *tolls, const struct strike *strike)
{
	struct entry *entry = &tolls->entries[strike->kind];

	if (entry->last_sample == strike->event ||
	    kind_get(strike->kind)->urgency == URGENCY_SILENT)
		return;
	tolls_count(tolls, strike, model_event_phase(tolls->model, strike->event)->task, 1);
	entry->last_sample = strike->event;
	entry->toll.samples++;
	entry->toll.parts[strike->part]++;
	entry->by_attr[strike->attr].samples++;
	entry->by_attr[strike->attr].instructions +=
		strike->part == PART_INSTRUCTION && !strike->is_minor;
}

const struct toll *tolls_get(const struct tolls *tolls, enum finding_kind kind)
{
	return tolls->entries[kind].by_attr ? &tolls->entries[kind].toll : NULL;
}

static bool reaches(uint64_t count, uint64_t of, unsigned percent)
{
	return count * 100 >= of * percent && (count > STRAY_SAMPLES || count * 2 > of);
}

/* Whole CPUs have bystanders that race with the recorder, and a fault may be a jump to nowhere. */
static bool has_strays(const struct attr *attr)
{
	return attr_samples(attr, PERF_SAMPLE_CPU) ||
	       (attr->raw.type == PERF_TYPE_SOFTWARE &&
		attr->raw.config == PERF_COUNT_SW_PAGE_FAULTS);
}

static bool is_enough(const struct tolls *tolls, unsigned attr, const struct hits *hits,
		      enum urgency urgency)
{
	const uint64_t of = tolls->profile[attr];
	const bool is_seen = hits->instructions &&
			     (hits->instructions * 100 >= of * SIZABLE_PERCENT ||
			      !has_strays(recording_attr(model_recording(tolls->model), attr)));

	return (urgency >= URGENCY_IF_SEEN && is_seen) ||
	       (urgency >= URGENCY_IF_SIZABLE &&
		reaches(hits->instructions, of, SIZABLE_PERCENT)) ||
	       (urgency >= URGENCY_IF_COMMON && reaches(hits->samples, of, COMMON_PERCENT));
}

bool tolls_warn(const struct tolls *tolls, enum finding_kind kind)
{
	const struct hits *hits = tolls->entries[kind].by_attr;
	const struct toll *toll = &tolls->entries[kind].toll;

	/* A few frames prove nothing: they may be a broken unwind's. */
	if (kind_get(kind)->urgency == URGENCY_ALWAYS && toll->samples > toll->parts[PART_FRAME])
		return true;
	for (unsigned attr = 0; attr < tolls->attr_count; attr++)
		if (is_enough(tolls, attr, &hits[attr], kind_get(kind)->urgency))
			return true;
	return false;
}

int heap_compare(const void *first, const void *second)
{
	const struct heap *a = first;
	const struct heap *b = second;

	if (a->count != b->count)
		return ORDER(b->count, a->count);
	return ORDER(a->first.event, b->first.event);
}

GPtrArray *heaps_largest(const struct heaps *heaps, unsigned most)
{
	GPtrArray *largest = g_ptr_array_new();

	for (unsigned i = 0; i < heaps->list->len; i++) {
		struct heap *heap = &g_array_index(heaps->list, struct heap, i);
		unsigned place = largest->len;

		while (place && heap_compare(heap, largest->pdata[place - 1]) < 0)
			place--;
		if (place < most) {
			g_ptr_array_insert(largest, (int)place, heap);
			g_ptr_array_set_size(largest, (int)MIN(largest->len, most));
		}
	}
	return largest;
}
