#include "config.h"

#include <string.h>

#include "base/hash.h"
#include "base/i18n.h"
#include "base/order.h"
#include "query/filter.h"
#include "query/reports/profile.h"

enum {
	MEMO_SIZE = 1 << 14,
};

/* Samples come back to the same few places, so the bucket of each recent one is kept. */
struct memo {
	uint64_t detail; /* an address or a task */
	map_id map;
	struct bucket *bucket;
};

struct counter {
	struct profile *profile;
	enum profile_kind kind;
	struct model *model;
	struct symbols *symbols;
	GHashTable *buckets;
	const char **paths; /* by file_id; equal paths are one pointer */
	struct memo *memos;
};

static guint bucket_hash(const void *key)
{
	const struct bucket *bucket = key;
	const uint64_t names =
		hash_mix(hash_mix(0, (uintptr_t)bucket->path), (uintptr_t)bucket->symbol);

	return (guint)hash_mix(names, (uint64_t)bucket->task << 16 | bucket->attr);
}

static gboolean bucket_equal(const void *left, const void *right)
{
	const struct bucket *a = left;
	const struct bucket *b = right;

	return a->path == b->path && a->symbol == b->symbol && a->task == b->task &&
	       a->attr == b->attr && a->trust == b->trust;
}

static struct bucket *bucket_like(struct counter *counter, const struct bucket *key)
{
	struct bucket *bucket = g_hash_table_lookup(counter->buckets, key);

	if (!bucket) {
		bucket = g_memdup2(key, sizeof(*key));
		g_hash_table_add(counter->buckets, bucket);
		g_ptr_array_add(counter->profile->buckets, bucket);
	}
	return bucket;
}

static char *folded_path(const struct file *file)
{
	const char *dash = file->kind == FILE_JITTED ? strrchr(file->path, '-') : NULL;

	return dash ? g_strdup_printf("%.*s-*.so", (int)(dash - file->path), file->path)
		    : g_strdup(file->path);
}

static const char *path_of(struct counter *counter, map_id map)
{
	const file_id file = model_map(counter->model, map)->file;

	if (file && !counter->paths[file]) {
		g_autofree char *path = folded_path(model_file(counter->model, file));

		counter->paths[file] = g_string_chunk_insert_const(counter->profile->strings, path);
	}
	return counter->paths[file];
}

static void count_tallies(struct counter *counter)
{
	const struct model *model = counter->model;

	for (map_id map = 0; map <= model_totals(model)->maps; map++) {
		for (const struct tally *tally = model_first_tally(model, map); tally;
		     tally = model_tally(model, tally->next)) {
			if (model_attr_serves_replay(model, tally->attr))
				continue;

			const struct bucket key = {
				.path = path_of(counter, map),
				.attr = tally->attr,
				.map = map,
				.event = model_map(model, map)->event,
				.address = model_map(model, map)->start,
			};
			struct bucket *bucket = bucket_like(counter, &key);

			bucket->samples += tally->samples;
			bucket->period += tally->period;
		}
	}
}

static void name_bucket(struct counter *counter, const struct record *sample, struct bucket *key)
{
	const struct location location = sample_instruction(counter->model, key->event, sample);
	const struct name name = symbols_name(counter->symbols, counter->model, &location);
	const file_id file = model_map(counter->model, key->map)->file;

	key->symbol = name.text;
	key->trust = name.trust;
	key->nameless = name.map == key->map ? name.nameless : NAMELESS_NOT;
	/* Each compilation of one function is a file of its own. */
	if (name.text && model_file(counter->model, file)->kind == FILE_JITTED)
		key->symbol = g_string_chunk_insert_const(counter->profile->strings, name.text);
}

static struct bucket *find_bucket(struct counter *counter, event_id event,
				  const struct record *sample, const struct memo *place)
{
	struct bucket key = {
		.path = path_of(counter, place->map),
		.task = counter->kind == PROFILE_TASKS ? (task_id)place->detail : 0,
		.attr = sample->attr->index,
		.map = place->map,
		.event = event,
		.address = counter->kind == PROFILE_DATA ? sample->sample.addr : sample->sample.ip,
	};

	if (counter->kind == PROFILE_SYMBOLS)
		name_bucket(counter, sample, &key);
	return bucket_like(counter, &key);
}

/* All that decides the sample's bucket, but for its perf event. */
static struct memo place_of(struct counter *counter, event_id event, const struct record *sample)
{
	struct model *model = counter->model;

	if (counter->kind == PROFILE_TASKS)
		return (struct memo){ .detail = model_event_phase(model, event)->task };
	if (counter->kind == PROFILE_DATA)
		return (struct memo){ .map = sample_data(model, event, sample).piece.map };
	return (struct memo){
		.map = model_event_map(model, event),
		.detail = counter->kind == PROFILE_SYMBOLS ? sample->sample.ip : 0,
	};
}

static void count_sample(struct counter *counter, event_id event, bool may_remember)
{
	struct record sample;

	recording_prefetch(model_recording(counter->model), event + PREFETCH_EVENTS);
	recording_read(model_recording(counter->model), event, &sample);
	if (model_attr_serves_replay(counter->model, sample.attr->index) ||
	    (counter->kind == PROFILE_DATA && !attr_samples(sample.attr, PERF_SAMPLE_ADDR)))
		return;

	struct memo place = place_of(counter, event, &sample);
	const uint64_t hash = hash_mix(hash_mix(sample.attr->index, place.map), place.detail);
	struct memo *memo = &counter->memos[hash % MEMO_SIZE];

	if (!may_remember || !memo->bucket || memo->detail != place.detail ||
	    memo->map != place.map || memo->bucket->attr != sample.attr->index) {
		place.bucket = find_bucket(counter, event, &sample, &place);
		*memo = place;
	}
	if (counter->kind == PROFILE_DATA && !memo->bucket->address)
		memo->bucket->address = sample.sample.addr;
	memo->bucket->samples++;
	memo->bucket->period += sample.sample.period;
}

static bool count_samples(struct counter *counter, struct session *session, GError **error)
{
	const struct model *model = counter->model;
	const struct filter *filter = session_filter(session);
	const struct progress *progress = session_progress(session);
	const event_id count = model_totals(model)->events;
	/* Under the old rules a split changes the file offset, and so the name, at an address. */
	const bool may_remember = counter->kind != PROFILE_SYMBOLS ||
				  rules_get(model_rules(model))->shift_after_piece;
	g_autoptr(GArray) in_kernel = g_array_new(FALSE, FALSE, sizeof(event_id));

	counter->memos = g_new0(struct memo, MEMO_SIZE);
	if (counter->symbols)
		symbols_expect_kernel(counter->symbols, model);
	for (event_id event = 1; event <= count; event++) {
		if (!progress_step(progress, N_("Counting samples"), event, count, error))
			return false;
		if (model_event_kind(model, event) != EVENT_SAMPLE ||
		    (filter && !filter_passes(filter, model, event)))
			continue;
		/* The kernel's symbols are on their way meanwhile. */
		if (counter->symbols &&
		    file_of(model, model_event_map(model, event))->kind == FILE_KERNEL)
			g_array_append_val(in_kernel, event);
		else
			count_sample(counter, event, may_remember);
	}
	for (unsigned i = 0; i < in_kernel->len; i++) {
		if (!progress_step(progress, N_("Counting samples"), i + 1, in_kernel->len, error))
			return false;
		count_sample(counter, g_array_index(in_kernel, event_id, i), may_remember);
	}
	return true;
}

static int compare_buckets(const void *left, const void *right)
{
	const struct bucket *a = *(struct bucket *const *)left;
	const struct bucket *b = *(struct bucket *const *)right;

	if (a->attr != b->attr)
		return a->attr - b->attr;
	if (a->period != b->period)
		return ORDER(b->period, a->period);
	return ORDER(b->samples, a->samples);
}

static void rank_buckets(GPtrArray *buckets, unsigned attr_count)
{
	g_autofree uint64_t *periods = g_new0(uint64_t, attr_count);

	g_ptr_array_sort(buckets, compare_buckets);
	for (unsigned i = 0; i < buckets->len; i++) {
		const struct bucket *bucket = buckets->pdata[i];

		periods[bucket->attr] += bucket->period;
	}
	for (unsigned i = 0; i < buckets->len; i++) {
		struct bucket *bucket = buckets->pdata[i];

		bucket->event_period = periods[bucket->attr];
	}
}

bool profile_count(struct session *session, enum profile_kind kind, struct profile *out,
		   GError **error)
{
	struct model *model = session_model(session);
	struct counter counter = {
		.profile = out,
		.kind = kind,
		.model = model,
		.symbols = kind == PROFILE_SYMBOLS ? session_symbols(session) : NULL,
		.buckets = g_hash_table_new(bucket_hash, bucket_equal),
		.paths = g_new0(const char *, (size_t)model_totals(model)->files + 1),
	};
	bool done = true;

	out->buckets = g_ptr_array_new_with_free_func(g_free);
	out->strings = g_string_chunk_new(4096);
	if (kind == PROFILE_FILES && !session_filter(session))
		count_tallies(&counter);
	else
		done = count_samples(&counter, session, error);
	rank_buckets(out->buckets, recording_attr_count(model_recording(model)));
	g_hash_table_unref(counter.buckets);
	g_free(counter.paths);
	g_free(counter.memos);
	return done;
}

void profile_clear(struct profile *profile)
{
	g_clear_pointer(&profile->buckets, g_ptr_array_unref);
	g_clear_pointer(&profile->strings, g_string_chunk_free);
}

uint64_t profile_map_samples(const struct model *model, map_id map)
{
	uint64_t samples = 0;

	for (const struct tally *tally = model_first_tally(model, map); tally;
	     tally = model_tally(model, tally->next))
		if (!model_attr_serves_replay(model, tally->attr))
			samples += tally->samples;
	return samples;
}
