#include "config.h"

#include "live/reread.h"

static void announce_gap(struct stream *stream, uint64_t time, int32_t pid, struct range gap,
			 const struct ranges *wanted)
{
	for (struct range part; !range_is_empty(part = ranges_first_within(wanted, gap));
	     gap.start = part.end)
		stream_put_mark(stream, time, pid, part, PATH_UNMAPPED);
}

void reread_announce(struct stream *stream, uint64_t time, int32_t pid,
		     const struct proc_maps *maps, const struct ranges *wanted)
{
	uint64_t listed = 0;

	for (unsigned i = 0; i < maps->maps->len; i++) {
		const struct proc_map *map = &g_array_index(maps->maps, struct proc_map, i);
		struct proc_map part = *map;

		announce_gap(stream, time, pid, (struct range){ listed, map->range.start }, wanted);
		for (struct range rest = map->range;
		     !range_is_empty(part.range = ranges_first_within(wanted, rest));
		     rest.start = part.range.end) {
			if (map->inode)
				part.offset = map->offset + (part.range.start - map->range.start);
			stream_put_map(stream, time, pid, &part,
				       maps->timed_out && i + 1 == maps->maps->len);
		}
		listed = map->range.end;
	}
	announce_gap(stream, time, pid, (struct range){ listed, UINT64_MAX }, wanted);
}

static bool is_same_map(const struct proc_map *a, const struct proc_map *b)
{
	return a->range.start == b->range.start && a->range.end == b->range.end &&
	       a->offset == b->offset && a->inode == b->inode && a->protection == b->protection &&
	       a->shared == b->shared;
}

/* Adds to @set the ranges of those of @maps that are not among @others. */
static void add_unmatched(struct ranges *set, const GArray *maps, const GArray *others)
{
	unsigned next = 0;

	for (unsigned i = 0; i < maps->len; i++) {
		const struct proc_map *map = &g_array_index(maps, struct proc_map, i);

		while (next < others->len &&
		       g_array_index(others, struct proc_map, next).range.start < map->range.start)
			next++;
		if (next == others->len ||
		    !is_same_map(map, &g_array_index(others, struct proc_map, next)))
			ranges_add(set, map->range);
	}
}

void reread_doubt_changes(struct process *process, const struct proc_maps *maps)
{
	ranges_add_all(&process->doubts.unsure, &process->mapped_since);
	add_unmatched(&process->doubts.unsure, process->first_maps.maps, maps->maps);
	add_unmatched(&process->doubts.unsure, maps->maps, process->first_maps.maps);
}
