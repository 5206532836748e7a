/* The numbers of the perf.data format that the kernel's header does not have. */
#pragma once

#include <linux/perf_event.h>

#define MAGIC_V2 UINT64_C(0x32454c4946524550) /* "PERFILE2" from a little-endian writer */

enum {
	PIPE_HEADER_SIZE = 16,
	FILE_HEADER_SIZE = 104,
	RECORD_HEADER_SIZE = 8,
	SECTION_SIZE = 16, /* an offset and a size */
	FEATURE_BITS = 256,
	MISC_BUILD_ID_SIZE = 1 << 15, /* the record says how long its build-id is */
};

/* Newer than some of the kernel headers that we are built with. */
enum {
	RECORD_DEFERRED_CHAIN = 22,
};

#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

/* Records that perf itself writes. Those below the first are the kernel's: the events. */
enum tool_record {
	RECORD_ATTR = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_ID_INDEX = 69,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_FORK_USER = 81, /* where nothing is compressed */
	RECORD_FINISHED_INIT = 82,
	RECORD_COMPRESSED2 = 83,
	RECORD_SIMPLEPERF_FIRST = 32768,
	RECORD_SIMPLEPERF_EVENT_ID = 32774,
	RECORD_SIMPLEPERF_TRACING_DATA = 32777,
	RECORD_SIMPLEPERF_LAST = 33023,
};

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_NRCPUS = 7,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_COMPRESSED = 27,
	FEATURE_CLOCK_DATA = 29,
	FEATURE_SIMPLEPERF_META = 129,
	FEATURE_SIMPLEPERF_INITIAL_MAPS = 134,
	FEATURE_HIPERF_FIRST = 192,
};

/*
 * Live capture says what no kernel record can through MMAP2 records with these names, which perf
 * takes for harmless maps: the range holds nothing; or nobody knows what it holds.
 */
#define PATH_UNMAPPED "//unmapped"
#define PATH_UNKNOWN "//unknown"
