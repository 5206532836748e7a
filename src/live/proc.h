/* What /proc says about processes. Any of them may end while it is being read. */
#pragma once

#include "live/ranges.h"
#include "live/system.h"

struct proc_status {
	int32_t pid;
	int32_t parent;
	uint64_t started; /* on the capture's clock, rounded down to a scheduler tick */
	bool leader_ended;
	bool ended; /* all its threads have, and it waits to be reaped */
	char name[TASK_NAME_SIZE];
};

struct proc_thread {
	int32_t tid;
	char name[TASK_NAME_SIZE];
};

struct proc_map {
	struct range range;
	uint64_t offset;
	uint64_t inode;
	uint32_t major;
	uint32_t minor;
	uint32_t protection; /* PROT_* */
	bool shared;
	const char *path; /* as the kernel's own records would have it */
};

struct proc_maps {
	GArray *maps; /* of struct proc_map, by address */
	char *text;
	bool timed_out; /* the rest is missing */
};

/* Whether /proc is mounted, and numbers processes as our PID namespace does. */
bool proc_is_ours(void);

/* The process that thread @tid belongs to; 0 sets errno. */
int32_t proc_process_of(int32_t tid);

bool proc_read_status(int32_t pid, struct proc_status *out);

/* Every process, as struct proc_status. */
GArray *proc_list_processes(void);

/* Adds to @family, a set of pids, their descendants among @processes that started from @since. */
void proc_add_descendants(GHashTable *family, const GArray *processes, uint64_t since);

/* The threads of @pid, as int32_t; none if it has ended. */
GArray *proc_list_tids(int32_t pid);

/* The same with their names, as struct proc_thread. */
GArray *proc_list_threads(int32_t pid);

/* False sets errno. */
bool proc_may_read_maps(int32_t pid);

/* Reads through a living thread. False sets errno: ESRCH also for a thread of the kernel. */
bool proc_read_maps(int32_t pid, unsigned timeout_ms, struct proc_maps *out);
void proc_maps_clear(struct proc_maps *maps);

/* Parses @text, which it takes over. A last line that is incomplete is left out. */
struct proc_maps proc_parse_maps(char *text);
