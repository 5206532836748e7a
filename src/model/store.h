/* The inside of a model, for the files of this folder alone. */
#pragma once

#include "base/table.h"
#include "model/chain.h"
#include "model/maptree.h"

/* A group's pieces just after one of its changes. */
struct checkpoint {
	struct snapshot snapshot;
	map_id last; /* 0 at the group's birth */
};

/* A group, with what only the replay needs. */
struct space {
	struct group group;
	struct maptree head; /* after the last change; released while no task lives in it */
	bool released;
	bool revived;
	uint32_t users;
	struct checkpoint birth;
	GArray *checkpoints; /* the later ones, or NULL */
	uint32_t changes_since_checkpoint;
	uint32_t image;      /* the latest */
	event_id vdso_event; /* the last thing that execve maps */
	event_id peak_event;
	uint64_t peak_size;
};

/* A task, likewise. */
struct life {
	struct task task;
	group_id group;      /* of its last phase */
	task_id next_thread; /* from a leader: its threads since the last exec */
	task_id ancestor;    /* a short cut towards the root of its tree */
	task_id last_child;
	map_id last_map; /* that it announced */
};

struct event_facts {
	phase_id phase;
	map_id map;
};

/* An event's kind and, above it, its most interesting fixup. Bit fields are not vectorized. */
typedef uint8_t event_class;

enum {
	CLASS_FIXUP_SHIFT = 4,
	CLASS_KIND_MASK = (1 << CLASS_FIXUP_SHIFT) - 1,
	RECENT_HITS = 1024,
};

/* A piece that a sample fell in, and where that was counted. */
struct hit {
	uint64_t start;
	uint64_t size;
	group_id group;
	map_id last_change; /* of the group, then */
	map_id owner;
	uint32_t tally;
	uint16_t attr;
};

/* A fixup whose kind is still to be told. */
struct overlap {
	struct piece victim;
	map_id cause;
	group_id group;
};

/* See holders.c. */
struct holders {
	struct table newest; /* of map_id, by list */
	struct table older;  /* of map_id, by map: the next in its list */
	uint64_t sizes;      /* a bit for each that some map has */
};

struct model {
	const struct recording *recording;
	enum rules_id rules_id;
	struct rules rules;
	struct model_totals totals; /* `events` is the one being replayed */

	/* Entry 0 of each is zeros. */
	struct table facts;
	struct table classes;
	struct table lives;
	struct table phases;
	struct table spaces;
	struct table maps;
	struct table files;
	struct table tallies;
	struct table life_links;  /* of one id's lives, numbered as the tasks are */
	struct table phase_links; /* likewise */
	/* Links for the starts of programs in groups that still have an earlier one's maps. */
	struct table images;

	GStringChunk *strings;
	GHashTable *task_by_tid;
	struct {
		int32_t tid;
		task_id task;
	} recent_tasks[256];
	struct hit recent_hits[RECENT_HITS];
	GHashTable *file_set;
	const struct file_key *recent_files[256];
	GHashTable *map_sources;  /* of moved maps */
	GHashTable *guest_groups; /* by pid and mode */
	group_id kernel_group;
	GArray *losses;
	GArray *cuts;
	struct table strays; /* of event_id: the samples that had no owner when replayed */
	struct holders holders;

	struct node_pool *pool;
	uint32_t most_maps; /* that any group has had */
	struct piece_list victims;
	struct table overlaps;
	GArray *scratch; /* of struct piece */
	struct past *past;
	struct syscalls *syscalls;

	unsigned attrs_seen;
	bool formats_seen;
	bool kernel_flags_exec;
	bool closing_maps_to_charge;
};

static inline struct life *life_at(const struct model *model, task_id task)
{
	return table_at(&model->lives, struct life, task);
}

static inline struct phase *phase_at(const struct model *model, phase_id phase)
{
	return table_at(&model->phases, struct phase, phase);
}

static inline struct space *space_at(const struct model *model, group_id group)
{
	return table_at(&model->spaces, struct space, group);
}

static inline struct map *map_at(const struct model *model, map_id map)
{
	return table_at(&model->maps, struct map, map);
}

static inline struct file *file_at(const struct model *model, file_id file)
{
	return table_at(&model->files, struct file, file);
}

static inline struct tally *tally_at(const struct model *model, uint32_t tally)
{
	return table_at(&model->tallies, struct tally, tally);
}

static inline struct event_facts *facts_at(const struct model *model, event_id event)
{
	return table_at(&model->facts, struct event_facts, event);
}

static inline event_class *class_at(const struct model *model, event_id event)
{
	return table_at(&model->classes, event_class, event);
}

/* Says which task the event being replayed is about. */
static inline void set_subject(const struct model *model, task_id task)
{
	facts_at(model, model->totals.events)->phase = life_at(model, task)->task.last_phase;
}

/* Does to @tree what change @id does, and leaves its victims in the model's list. */
static inline void apply_change(struct model *model, struct maptree *tree, map_id id)
{
	const struct map *map = map_at(model, id);

	maptree_place(tree, model->pool, map->start, map->end, map_is_hole(map) ? 0 : id,
		      &model->victims);
}

static inline struct piece piece_of(const struct model *model, map_id id)
{
	const struct map *map = map_at(model, id);

	return (struct piece){ map->start, map->end, map_is_hole(map) ? 0 : id };
}

/* The group's change that follows @last, or its first if that is 0. */
static inline map_id change_after(const struct model *model, group_id group, map_id last)
{
	return last ? map_at(model, last)->next : space_at(model, group)->group.first_map;
}

/* Says that @map holds what @source held, if there is a source. */
static inline void set_source(const struct model *model, map_id map, map_id source)
{
	if (source)
		g_hash_table_insert(model->map_sources, GUINT_TO_POINTER(map),
				    GUINT_TO_POINTER(model_map_source(model, source)));
}
