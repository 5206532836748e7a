/* Trees that fork from one another's snapshots, against plain arrays of pages. */
#include "config.h"

#include "model/maptree.h"
#include "tests/unit/unit.h"

enum {
	TREES = 3,
};

struct shape {
	unsigned pages;
	unsigned changes;
	unsigned freeze_odds; /* one change in this many is followed by a fork */
	unsigned switch_odds; /* after one fork in this many, the tree starts from an old one */
};

struct version {
	struct snapshot snapshot;
	map_id *pages;
};

struct line {
	struct maptree tree;
	map_id *pages;
};

static void check_slice(struct node_pool *pool, const struct version *version, const GArray *all,
			GRand *random)
{
	g_autoptr(GArray) slice = g_array_new(FALSE, FALSE, sizeof(struct piece));
	const unsigned first = g_rand_int_range(random, 0, (int)all->len + 1);
	const unsigned most = g_rand_int_range(random, 0, 100);

	snapshot_slice(pool, &version->snapshot, first, most, slice);
	assert_int_equal(slice->len, MIN(most, all->len - first));
	for (unsigned i = 0; i < slice->len; i++)
		assert_int_equal(g_array_index(slice, struct piece, i).start,
				 g_array_index(all, struct piece, first + i).start);
}

static void check_version(struct node_pool *pool, const struct version *version, unsigned pages,
			  GRand *random)
{
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	g_autofree map_id *found = g_new0(map_id, pages);
	const unsigned first = g_rand_int_range(random, 0, (int)pages);
	const unsigned past = g_rand_int_range(random, (int)first, (int)pages) + 1;

	snapshot_slice(pool, &version->snapshot, 0, UINT32_MAX, pieces);
	check_slice(pool, version, pieces, random);
	for (int round = 0; round < 2; round++) {
		for (unsigned i = 0; i < pieces->len; i++) {
			const struct piece *piece = &g_array_index(pieces, struct piece, i);

			for (uint64_t page = piece->start; page < piece->end; page++)
				found[page] = piece->map;
		}
		assert_memory_equal(found, version->pages, pages * sizeof *found);
		memset(found + first, 0, (past - first) * sizeof *found);
		snapshot_range(pool, &version->snapshot, first, past, pieces);
	}
	assert_int_equal(snapshot_find(pool, &version->snapshot, first).map, version->pages[first]);
}

static void change(struct line *line, struct node_pool *pool, map_id map, unsigned pages,
		   GRand *random)
{
	const unsigned first = g_rand_int_range(random, 0, (int)pages);
	const unsigned length = g_rand_int_range(random, 1, map % 500 ? 3 : (int)pages / 8);
	const unsigned past = MIN(pages, first + length);
	struct probe probe = { snapshot_root(&line->tree.now), first };
	struct piece_list victims = { 0 };

	maptree_prefetch(&probe, probe.at.to ? 1 : 0);
	maptree_place(&line->tree, pool, first, past, map % 7 ? map : 0, &victims);
	for (unsigned page = first; page < past; page++)
		line->pages[page] = map % 7 ? map : 0;
	g_free(victims.pieces);
}

static void try_shape(struct shape shape)
{
	const size_t size = shape.pages * sizeof(map_id);
	g_autoptr(GRand) random = g_rand_new_with_seed(strtoul(g_getenv("SEED") ?: "0", NULL, 10));
	g_autoptr(GArray) versions = g_array_new(FALSE, FALSE, sizeof(struct version));
	struct node_pool *pool = node_pool_new();
	struct line lines[TREES];

	for (int i = 0; i < TREES; i++)
		lines[i] = (struct line){ .pages = g_malloc0(size) };
	for (map_id map = 1; map <= shape.changes; map++) {
		struct line *line = &lines[g_rand_int(random) % 16 ? 0 : map % TREES];

		change(line, pool, map, shape.pages, random);
		if (g_rand_int(random) % shape.freeze_odds)
			continue;

		const struct version version = { maptree_freeze(&line->tree, pool),
						 g_memdup2(line->pages, size) };

		g_array_append_val(versions, version);

		const struct version *old = &g_array_index(versions, struct version,
							   g_rand_int(random) % versions->len);

		check_version(pool, old, shape.pages, random);
		if (line == lines && g_rand_int(random) % shape.switch_odds)
			continue;
		change(line, pool, map, shape.pages, random);
		maptree_release(&line->tree, pool);
		maptree_start(&line->tree, old->snapshot);
		memcpy(line->pages, old->pages, size);
	}
	for (unsigned i = versions->len; i--;) {
		const struct version *version = &g_array_index(versions, struct version, i);

		check_version(pool, version, shape.pages, random);
		g_free(version->pages);
	}
	for (int i = 0; i < TREES; i++)
		g_free(lines[i].pages);
	node_pool_free(pool);
}

static void a_fork_after_every_change(void **state G_GNUC_UNUSED)
{
	try_shape((struct shape){ 4000, 5000, 1, 5000 });
}

static void forks_from_any_earlier_snapshot(void **state G_GNUC_UNUSED)
{
	try_shape((struct shape){ 200, 10000, 2, 20 });
}

static void many_changes_between_forks(void **state G_GNUC_UNUSED)
{
	try_shape((struct shape){ 4000, 40000, 40, 200 });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fork_after_every_change),
		cmocka_unit_test(forks_from_any_earlier_snapshot),
		cmocka_unit_test(many_changes_between_forks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
