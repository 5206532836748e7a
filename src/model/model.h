/*
 * Tasks, map groups and maps under one set of rules, at every moment of a recording.
 *
 * Everything is named by a small number, from 1 in order of birth; 0 is "none". Numbers and strings
 * last as long as the model. Other pointers last until the next model_advance(). "At @event" means
 * just after it.
 */
#pragma once

#include "model/rules.h"
#include "perfdata/recording.h"

typedef uint32_t task_id;
typedef uint32_t phase_id;
typedef uint32_t group_id;
typedef uint32_t map_id;
typedef uint32_t file_id;

enum task_birth {
	BIRTH_UNSEEN,      /* no FORK: some other record named it first */
	BIRTH_SYNTHESIZED, /* older than the recording; its FORK was made up from /proc */
	BIRTH_FORK,
	BIRTH_THREAD,
};

/* One life of one thread id. */
struct task {
	int32_t pid;
	int32_t tid;
	task_id parent; /* the creating thread; may be younger if synthesized, never a cycle */
	task_id leader; /* of its process; itself for a leader */
	task_id earlier_life; /* of the same tid */
	event_id born;        /* the first event that names it */
	event_id forked;      /* its FORK, real or synthesized */
	event_id ended;       /* its EXIT, or the event that proved it gone; 0 while alive */
	phase_id last_phase;
	enum task_birth birth;
};

enum phase_cause {
	PHASE_BIRTH,
	PHASE_RENAME,
	PHASE_EXEC,
	PHASE_INFERRED_EXEC, /* the kernel did not flag it */
};

/* A stretch of a task's life with one name and one group. */
struct phase {
	const char *comm; /* NULL if it has no name yet */
	task_id task;
	group_id group;
	event_id since;
	phase_id previous; /* of the same task */
	enum phase_cause cause;
};

enum group_origin {
	GROUP_EMPTY, /* of a task that was first seen without a parent to clone */
	GROUP_CLONED,
	GROUP_EXEC, /* under perf-2010, any COMM */
	GROUP_KERNEL,
	GROUP_GUEST,
	GROUP_UNUSED, /* cloned for a child that turned out to share; never shown */
};

/* One address space. */
struct group {
	enum group_origin origin;
	group_id source; /* the group that it was cloned from, or that the exec replaced */
	task_id task;    /* the first task in it */
	event_id born;
	map_id first_map; /* of its own changes; follow map->next */
	map_id last_map;
	uint32_t inherited; /* how many maps it was cloned with */
	uint32_t overlaps;  /* how many older pieces its own maps were laid over */
};

enum file_kind {
	FILE_REGULAR,   /* a path; perhaps " (deleted)" or a memfd */
	FILE_ANONYMOUS, /* also the heap, stacks and System V segments */
	FILE_SPECIAL,   /* [vdso], [vvar], //toolong and the like */
	FILE_JITTED,    /* jitted-PID-N.so, from perf inject --jit */
	FILE_KERNEL,    /* [kernel.kallsyms]_text */
	FILE_MODULE,
	FILE_KSYMBOL, /* BPF programs and trampolines; the path is the symbol */
	FILE_UNKNOWN, /* live capture could not tell what is here */
};

/* A path with an identity: two files may have one path. */
struct file {
	const char *path; /* as recorded */
	struct file_identity identity;
	enum file_kind kind;
	map_id first_map;
	uint32_t map_count;
	bool executable; /* some map of it is */
};

enum map_cause {
	MAP_ANNOUNCED,  /* by a map record of the kernel's */
	MAP_SNAPSHOT,   /* by a synthesized one */
	MAP_CLOSING,    /* by the snapshot taken when recording ended: an inference before that */
	MAP_MOVED,      /* by mremap; see model_map_source() */
	MAP_UNMAPPED,   /* a hole: munmap, shmdt, brk or the source of an mremap */
	MAP_NOT_FORKED, /* a hole: MADV_DONTFORK kept the range from a child */
};

/* In rising order of interest. All but the last three are harmless. */
enum fixup_kind {
	FIXUP_NONE,
	FIXUP_MERGE,      /* the same memory announced again, merged or grown */
	FIXUP_PROTECTION, /* the same memory with other permissions */
	FIXUP_LOADER,     /* a segment over its file's first map, or over a reservation */
	FIXUP_JIT,        /* perf inject --jit naming code */
	FIXUP_UNMAP,
	FIXUP_REUSE,    /* of a range whose unmapping went unrecorded */
	FIXUP_LEFTOVER, /* the victim is of an earlier program: only these rules kept it */
	FIXUP_BURIAL,   /* a JIT region announced again, over what perf inject --jit named in it */
	FIXUP_REPLACEMENT, /* other contents */
	FIXUP_KINDS,
};

enum {
	MAP_VICTIMS_MAX = (1 << 19) - 1,
};

/* One change to a group: a range as it was mapped or, with no file, a hole made in it. */
struct map {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	file_id file;
	event_id event;
	map_id next;              /* the same group's next change */
	map_id victim;            /* of its most interesting fixup */
	uint32_t tally;           /* see model_first_tally() */
	unsigned perms : 4;       /* enum permission */
	unsigned cause : 3;       /* enum map_cause */
	unsigned fixup : 4;       /* enum fixup_kind, of that fixup */
	unsigned kept_before : 1; /* a piece of that victim remains below */
	unsigned kept_after : 1;
	unsigned victims : 19; /* how many it overlapped; up to MAP_VICTIMS_MAX */
};

/* What remains of a map at some moment. Users call this a map too. */
struct piece {
	uint64_t start;
	uint64_t end;
	map_id map;
};

/* What @cause did to one older piece. What of @victim lies outside @cause's range was kept. */
struct fixup {
	map_id cause;
	struct piece victim;
	enum fixup_kind kind;
};

enum event_kind {
	EVENT_OTHER,
	EVENT_SAMPLE,
	EVENT_MAP,
	EVENT_UNMAP,
	EVENT_REMAP,
	EVENT_FORK, /* also of a thread */
	EVENT_EXEC,
	EVENT_COMM,
	EVENT_EXIT,
	EVENT_LOST,
	EVENT_CALL, /* a tracepoint that serves the replay and changed no map */
	EVENT_KINDS,
};

/* Samples of one perf event in one map. */
struct tally {
	uint64_t samples;
	uint64_t period;
	uint32_t next; /* see model_tally() */
	uint16_t attr;
};

struct model_totals {
	event_id events; /* replayed so far */
	task_id tasks;
	group_id groups;
	map_id maps; /* holes included */
	file_id files;
	uint32_t tallies;
	uint64_t kinds[EVENT_KINDS];
	uint64_t fixups[FIXUP_KINDS];
	uint64_t maps_cloned;
	uint64_t records_lost;
	bool sees_unmaps;    /* munmap is traced, and these rules apply it */
	bool sees_remaps;    /* and mremap */
	bool skips_calls;    /* some tracepoints were sampled, and not recorded in full */
	bool sees_data_maps; /* recorded with -d */
	bool has_closing_snapshot;
};

struct model;

/* @recording must outlive the model. */
struct model *model_new(const struct recording *recording, enum rules_id rules);
void model_free(struct model *model);

enum {
	EVENTS_PER_SLICE = 8192, /* a millisecond or two of replay */
};

/* Replays up to @limit more of the events that the recording has taken. False if there are none. */
bool model_advance(struct model *model, event_id limit);

const struct recording *model_recording(const struct model *model);
enum rules_id model_rules(const struct model *model);
const struct model_totals *model_totals(const struct model *model);

/* Number 0 yields an entry of zeros. */
const struct task *model_task(const struct model *model, task_id task);
const struct phase *model_phase(const struct model *model, phase_id phase);
const struct group *model_group(const struct model *model, group_id group);
const struct map *model_map(const struct model *model, map_id map);
const struct file *model_file(const struct model *model, file_id file);

static inline const struct file *file_of(const struct model *model, map_id map)
{
	return model_file(model, model_map(model, map)->file);
}

static inline struct piece map_as_piece(const struct model *model, map_id id)
{
	const struct map *map = model_map(model, id);

	return (struct piece){ map->start, map->end, id };
}

/* Events, in constant time. */

enum event_kind model_event_kind(const struct model *model, event_id event);

/* The most interesting fixup that the event caused. */
enum fixup_kind model_event_fixup(const struct model *model, event_id event);

/* The task that the event is about (for a FORK, the child), with its name and group then. */
const struct phase *model_event_phase(const struct model *model, event_id event);

/* A sample's owner; or the first map or hole that the event made, and any others follow it. */
map_id model_event_map(const struct model *model, event_id event);

/* The EVENT_LOST events, in order. Each comes after the gap that it reports. */
const GArray *model_losses(const struct model *model);

/* The samples before @event that had no owner, or only one from a closing snapshot; in order. */
const event_id *model_strays(const struct model *model, event_id event, uint32_t *count);

/* The events of all map records after which the recorder gave up on /proc. */
const GArray *model_cuts(const struct model *model);

/*
 * Whether this perf event is a tracepoint for the replay, and under no rules part of the profile.
 */
bool model_attr_serves_replay(const struct model *model, unsigned attr);

/* Tasks. */

/* The latest life of @tid; follow earlier_life for the rest. */
task_id model_find_task(const struct model *model, int32_t tid);

/* The life that @tid had at @event; before all its lives, the first. */
task_id model_find_task_at(const struct model *model, int32_t tid, event_id event);

/* The task's phase at @event; before its birth, its first. */
const struct phase *model_task_phase(const struct model *model, task_id task, event_id event);

static inline bool task_is_alive(const struct task *task, event_id event)
{
	return task->born <= event && (!task->ended || event < task->ended);
}

/* Maps. */

/* The host kernel's group; 0 if the recording has no kernel map. */
group_id model_kernel_group(const struct model *model);

/* The group that the map was made in. */
group_id model_map_group(const struct model *model, map_id map);

/* The map that mremap moved here, or @map itself: the one that a record announced. */
map_id model_map_source(const struct model *model, map_id map);

/* The task that first mapped it; 0 for the kernel's maps. */
task_id model_map_origin(const struct model *model, map_id map);

/* The file offset at which @piece starts. The old rules get this wrong after a split. */
uint64_t model_piece_offset(const struct model *model, const struct piece *piece);

/* Whether nothing tells the two apart: a record may lack the inode, generation or build-id. */
bool files_may_be_same(const struct file *a, const struct file *b);

/* Whether an address that both maps hold means the same in each. Anonymous memory is all alike. */
bool model_same_contents(const struct model *model, const struct map *a, const struct map *b);

/* The sampled instructions in @map, over the whole recording; map 0 has those with no owner. */
const struct tally *model_first_tally(const struct model *model, map_id map);

/* They are numbered from 1, and one's `next` names another. NULL for 0. */
const struct tally *model_tally(const struct model *model, uint32_t tally);

static inline bool fixup_is_harmless(enum fixup_kind kind)
{
	return kind < FIXUP_LEFTOVER;
}

static inline bool map_is_hole(const struct map *map)
{
	return !map->file;
}

/*
 * Any moment. A jump costs a bounded replay of that group's own changes; a step either way, or a
 * sweep through the events in order, costs only the changes passed.
 */

/* The piece that holds @address; its map is 0 if there is none. */
struct piece model_lookup(struct model *model, group_id group, event_id event, uint64_t address);

/* Sets @out, of struct piece, to at @most so many of the group's pieces by address, from @first. */
void model_slice(struct model *model, group_id group, event_id event, uint32_t first, uint32_t most,
		 GArray *out);

static inline void model_pieces(struct model *model, group_id group, event_id event, GArray *out)
{
	model_slice(model, group, event, 0, UINT32_MAX, out);
}

uint32_t model_piece_count(struct model *model, group_id group, event_id event);

/* How many of them end at or below @address. */
uint32_t model_pieces_below(struct model *model, group_id group, event_id event, uint64_t address);

/* Sets @out, of struct fixup, to what map @id did to older maps, by address. */
void model_fixups(struct model *model, map_id id, GArray *out);

/* The group's mapped size in bytes at @event. */
uint64_t model_mapped_size(struct model *model, group_id group, event_id event);

/* The first event at which the group's mapped size was largest. */
event_id model_peak(const struct model *model, group_id group);
