/* Where and when a recording was made, seen from this machine and now. */
#pragma once

#include "perfdata/recording.h"

enum place_made {
	MADE_HERE,
	MADE_ELSEWHERE,
	MADE_SOMEWHERE, /* the recording does not say */
};

struct scene {
	const struct recording *recording;
	struct probe *probe;
	bool is_calibrated;
	int64_t clock_start; /* the date at which the events' clock, as it runs now, read 0 */
	int64_t file_born;   /* of the recording's own file; 0 if unknown */
};

void scene_init(struct scene *scene);
void scene_clear(struct scene *scene);

enum place_made scene_place(const struct scene *scene);

/* Whether the recording was made here, under the kernel that is running, since it last booted. */
bool scene_is_this_boot(const struct scene *scene);

/* Whether @date, in nanoseconds since 1970, is after @event of a recording that was made here. */
bool scene_is_after(struct scene *scene, int64_t date, event_id event);
