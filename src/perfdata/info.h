/* What a recording says about itself and its machine. What it does not say is NULL or 0. */
#pragma once

#include "perfdata/record.h"

struct tep_handle;

struct recording_info {
	char *writer; /* "perf 6.1.76", "simpleperf" */
	char *hostname;
	char *kernel_release;
	char *arch;
	char *command_line;
	uint32_t cpus;
	/* One moment on both clocks, if recorded (perf record -k). */
	uint64_t wall_clock_ns;
	uint64_t event_clock_ns;
	/* Path to struct build_id: what lay at that path on the host when recording ended. */
	GHashTable *build_ids;
	GBytes *tracing_data;           /* as recorded */
	struct tep_handle *tracepoints; /* their formats, parsed from it */
};

void info_init(struct recording_info *info);
void info_clear(struct recording_info *info);

/* Takes in a feature section; it may name @attrs. False if it is damaged. */
bool info_add_feature(struct recording_info *info, GPtrArray *attrs, uint64_t feature,
		      struct cursor cur);

/* Takes in a whole BUILD_ID or EVENT_UPDATE record, by which a pipe says the same things. */
bool info_add_record(struct recording_info *info, GPtrArray *attrs, struct cursor record);
