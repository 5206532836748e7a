#include "config.h"

#include "base/text.h"
#include "model/exec_guess.h"
#include "model/files.h"

enum {
	/* The stack, and the segments of the program, can precede its loader. */
	MAPS_BEFORE_LOADER = 16,
	COMM_LENGTH = 15,
};

bool exec_is_flagged(const struct recording *recording)
{
	const char *release = recording_info(recording)->kernel_release;

	for (unsigned i = 0; i < recording_attr_count(recording); i++)
		if (recording_attr(recording, i)->raw.comm_exec)
			return true;
	return release && g_ascii_isdigit(*release) && strverscmp(release, "3.16") >= 0;
}

/* Only execve maps the vdso, the loader, or the program that the task has just been named after. */
static bool shows_exec(const struct map_record *map, struct span comm)
{
	g_autofree char *path = g_strndup(map->path.text, map->path.length);
	const char *name = text_basename(path);

	if (!strcmp(path, "[vdso]"))
		return true;
	if (path[0] != '/' || !(map->perms & PERM_EXEC))
		return false;
	if (files_is_loader(path))
		return true;
	return comm.length == MIN(strlen(name), COMM_LENGTH) &&
	       !memcmp(name, comm.text, comm.length);
}

bool exec_guess(const struct recording *recording, event_id event, const struct record *comm)
{
	const event_id last = MIN(recording_count(recording), event + EXEC_GUESS_EVENTS);
	unsigned maps = 0;

	if (comm->pid != comm->tid || comm->synthesized)
		return false;
	while (event++ < last && maps < MAPS_BEFORE_LOADER) {
		struct record next;

		recording_read(recording, event, &next);
		if (next.tid != comm->tid)
			continue;
		if (record_is_map(&next)) {
			if (next.synthesized || shows_exec(&next.map, comm->comm.name))
				return !next.synthesized;
			maps++;
		} else if (next.type == PERF_RECORD_COMM || next.type == PERF_RECORD_EXIT ||
			   (next.type == PERF_RECORD_SAMPLE && next.mode == MODE_USER)) {
			return false;
		}
	}
	return false;
}
