#include "config.h"

#include "live/events.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "live/proc.h"
#include "live/refusal.h"

enum {
	ALL_TASKS = -1,
	THIS_THREAD = 0,
	MOST_LISTINGS = 8,      /* of the threads, for those that were born meanwhile */
	SPARE_DESCRIPTORS = 64, /* for all else that the program opens */
};

static struct perf_event_attr clock_event(unsigned frequency)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.freq = true,
		.sample_freq = frequency,
		.sample_type = COMMON_FIELDS | PERF_SAMPLE_PERIOD,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = CAPTURE_CLOCK,
		.exclude_idle = true,
		.task = true,
		.comm = true,
		.comm_exec = true,
		.mmap = true,
		.mmap2 = true,
		.mmap_data = true,
	};
}

static struct perf_event_attr tracepoint_event(const struct tracefs_event *tracepoint)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_TRACEPOINT,
		.config = tracepoint->config,
		.sample_period = 1,
		.sample_type = COMMON_FIELDS | PERF_SAMPLE_RAW,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = CAPTURE_CLOCK,
	};
}

static void add_attr(struct events *events, struct perf_event_attr raw, const char *name)
{
	raw.size = sizeof raw;

	struct attr *attr = attr_parse(cursor_over(&raw, sizeof raw, false));
	const uint64_t id = CLOCK_EVENT_ID + events->attrs->len;

	attr->index = (uint16_t)events->attrs->len;
	g_array_append_val(attr->ids, id);
	g_free(attr->name);
	attr->name = g_strdup(name);
	g_ptr_array_add(events->attrs, attr);
}

/* Closes all but the first @count descriptors. Keeps errno. */
static void close_from(struct events *events, unsigned count)
{
	for (unsigned i = count; i < events->fds->len; i++)
		close_fd(&g_array_index(events->fds, int, i));
	g_array_set_size(events->fds, count);
}

/* On every CPU or on none; false sets errno. */
static bool open_everywhere(struct events *events, struct perf_event_attr attr, int32_t tid)
{
	const unsigned before = events->fds->len;

	for (unsigned ring = 0; ring < rings_count(events->rings); ring++) {
		const int fd = rings_open_event(events->rings, ring, attr, tid);

		if (fd >= 0) {
			g_array_append_val(events->fds, fd);
		} else if (errno != ENODEV) { /* an offline CPU */
			close_from(events, before);
			return false;
		}
	}
	return true;
}

static bool open_tracepoint(struct events *events, const struct tracefs_event *tracepoint)
{
	const struct perf_event_attr attr = tracepoint_event(tracepoint);
	const unsigned first = events->fds->len;

	if (!open_everywhere(events, attr, ALL_TASKS))
		return false;
	for (unsigned i = first; i < events->fds->len; i++) {
		uint64_t id = 0;

		ioctl(g_array_index(events->fds, int, i), PERF_EVENT_IOC_ID, &id);
		g_hash_table_insert(events->tracepoint_ids, GSIZE_TO_POINTER(id),
				    GUINT_TO_POINTER(events->attrs->len));
	}
	add_attr(events, attr, tracepoint->name);
	return true;
}

/* All or none. Exits come first, so that a call whose entry is seen is also seen to end. */
static void open_tracepoints(struct events *events)
{
	const unsigned before = events->fds->len;

	events->tracepoints = tracefs_load();
	for (unsigned i = 0; events->tracepoints && i < events->tracepoints->list->len; i++) {
		if (open_tracepoint(events, &g_array_index(events->tracepoints->list,
							   struct tracefs_event, i)))
			continue;
		close_from(events, before);
		g_ptr_array_set_size(events->attrs, 1);
		g_hash_table_remove_all(events->tracepoint_ids);
		g_clear_pointer(&events->tracepoints, tracefs_free);
	}
}

/* The threads of @pids that are not yet in @seen, to their processes. Adds them to it. */
static GHashTable *list_new_threads(const GArray *pids, GHashTable *seen)
{
	GHashTable *threads = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < pids->len; i++) {
		const int32_t pid = g_array_index(pids, int32_t, i);
		g_autoptr(GArray) tids = proc_list_tids(pid);

		for (unsigned j = 0; j < tids->len; j++) {
			void *tid = GINT_TO_POINTER(g_array_index(tids, int32_t, j));

			if (g_hash_table_add(seen, tid))
				g_hash_table_insert(threads, tid, GINT_TO_POINTER(pid));
		}
	}
	return threads;
}

static bool check_descriptors(const struct events *events, unsigned more_threads,
			      unsigned all_threads, GError **error)
{
	const uint64_t cpus = rings_count(events->rings);
	const uint64_t needed = events->fds->len + (more_threads + 1) * cpus + SPARE_DESCRIPTORS;
	const uint64_t limit = raise_file_limit();

	return needed <= limit ||
	       fail(error, ERROR_INPUT,
		    ngettext("watching %u thread without privileges needs %" PRIu64
			     " file descriptors, and the limit is %" PRIu64
			     "; raise \"ulimit -Hn\", or run as root or with CAP_PERFMON",
			     "watching %u threads without privileges needs %" PRIu64
			     " file descriptors, and the limit is %" PRIu64
			     "; raise \"ulimit -Hn\", or run as root or with CAP_PERFMON",
			     all_threads),
		    all_threads, needed, limit);
}

static bool open_on_threads(struct events *events, struct perf_event_attr attr, GHashTable *threads,
			    GError **error)
{
	GHashTableIter each;
	void *tid;
	void *pid;

	g_hash_table_iter_init(&each, threads);
	while (g_hash_table_iter_next(&each, &tid, &pid))
		if (!open_everywhere(events, attr, GPOINTER_TO_INT(tid)) && errno != ESRCH)
			return refuse_process(error, errno, GPOINTER_TO_INT(pid));
	return true;
}

/* Nothing tells whether a thread that is born meanwhile inherited events, so it gets its own. */
static bool open_on_processes(struct events *events, struct perf_event_attr attr,
			      const GArray *pids, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (unsigned listing = 0; listing < MOST_LISTINGS; listing++) {
		g_autoptr(GHashTable) threads = list_new_threads(pids, seen);
		const unsigned count = g_hash_table_size(threads);

		if (!count)
			break;
		events->may_repeat = listing > 0;
		if (!check_descriptors(events, count, g_hash_table_size(seen), error) ||
		    !open_on_threads(events, attr, threads, error))
			return false;
	}
	return true;
}

static bool may_sample_kernel(const struct events *events, struct perf_event_attr attr)
{
	attr.disabled = true;

	const int fd = rings_open_event(events->rings, 0, attr, THIS_THREAD);

	return fd >= 0 && !close(fd);
}

static bool open_inherited(struct events *events, struct perf_event_attr attr, const GArray *pids,
			   GError **error)
{
	attr.inherit = true;
	attr.exclude_kernel = attr.exclude_hv = !may_sample_kernel(events, attr);
	add_attr(events, attr, attr.exclude_kernel ? "cpu-clock:u" : "cpu-clock");
	if (pids->len)
		return open_on_processes(events, attr, pids, error);
	attr.disabled = attr.enable_on_exec = true;
	return open_everywhere(events, attr, THIS_THREAD) || refuse_events(error, errno);
}

static bool choose_frequency(unsigned asked, unsigned *out, GError **error)
{
	const int64_t setting = kernel_setting("perf_event_max_sample_rate");
	const unsigned highest = setting > 0 ? (unsigned)setting : UINT_MAX;

	*out = asked ? asked : MIN(CAPTURE_DEFAULT_FREQUENCY, highest);
	return asked <= highest ||
	       fail(error, ERROR_USAGE,
		    _("a frequency of %u is above kernel.perf_event_max_sample_rate, which is %u"),
		    asked, highest);
}

static bool open_all(struct events *events, const struct capture_options *options,
		     const GArray *pids, GError **error)
{
	unsigned frequency;

	raise_file_limit();
	if (!choose_frequency(options->frequency, &frequency, error))
		return false;
	events->rings = rings_open(error);
	if (!events->rings)
		return false;

	const struct perf_event_attr clock = clock_event(frequency);

	if (!open_everywhere(events, clock, ALL_TASKS))
		return options->system_wide ? refuse_system(error, errno)
					    : open_inherited(events, clock, pids, error);
	add_attr(events, clock, "cpu-clock");
	if (!options->no_tracepoints)
		open_tracepoints(events);
	return true;
}

struct events *events_open(const struct capture_options *options, const GArray *pids,
			   GError **error)
{
	struct events *events = g_new0(struct events, 1);

	events->attrs = g_ptr_array_new_with_free_func((GDestroyNotify)attr_free);
	events->fds = g_array_new(false, false, sizeof(int));
	events->tracepoint_ids = g_hash_table_new(NULL, NULL);
	if (!open_all(events, options, pids, error))
		g_clear_pointer(&events, events_free);
	return events;
}

void events_free(struct events *events)
{
	if (events->tracepoints) {
		for (unsigned i = 0; i < events->fds->len; i++)
			ioctl(g_array_index(events->fds, int, i), PERF_EVENT_IOC_DISABLE, 0);
		close_in_background(events->fds);
		tracefs_free(events->tracepoints);
	} else {
		close_from(events, 0);
	}
	g_clear_pointer(&events->rings, rings_free);
	g_hash_table_unref(events->tracepoint_ids);
	g_array_unref(events->fds);
	g_ptr_array_unref(events->attrs);
	g_free(events);
}

const struct attr *events_attr(const struct events *events, uint64_t id)
{
	const void *index = g_hash_table_lookup(events->tracepoint_ids, GSIZE_TO_POINTER(id));

	return events->attrs->pdata[GPOINTER_TO_UINT(index)];
}

const struct tracefs_event *events_tracepoint(const struct events *events, const struct attr *attr)
{
	return attr->index ? &g_array_index(events->tracepoints->list, struct tracefs_event,
					    attr->index - 1)
			   : NULL;
}
