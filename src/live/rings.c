#include "config.h"

#include "base/thread.h"
#include "live/rings.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "live/refusal.h"
#include "live/system.h"

enum {
	LARGEST_RING = 4 << 20,
	ALL_RINGS = 64 << 20,
	SMALLEST_RING = 16 << 10,
	LARGEST_RECORD = 8 << 10,  /* a map with the longest path, and room to spare */
	BACKLOG_LIMIT = 256 << 20, /* past it the rings fill up, and the kernel counts the loss */
};

struct ring {
	int fd; /* of a dummy event on this process, which outlives any task that is watched */
	int cpu;
	struct perf_event_mmap_page *control;
	uint64_t head;
	uint64_t tail;
	uint64_t next_time; /* of the record at the tail; UINT64_MAX if there is none */
	atomic_bool was_full;
};

struct rings {
	struct ring *ring;
	unsigned count;
	size_t size; /* of each one's data; a power of two */
	GThread *drainer;
	int quit_fd;
	GMutex lock; /* over the backlog and the rings' positions */
	GByteArray *backlog;
};

static const struct perf_event_attr dummy_event = {
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_DUMMY,
	.sample_type = COMMON_FIELDS,
	.sample_id_all = true,
	.exclude_kernel = true,
	.use_clockid = true,
	.clockid = CAPTURE_CLOCK,
};

static int open_event(struct perf_event_attr attr, int32_t tid, int cpu)
{
	attr.size = sizeof attr;
	return (int)syscall(SYS_perf_event_open, &attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static const void *data_at(const struct rings *rings, const struct ring *ring, uint64_t position)
{
	return (const char *)ring->control + page_size() + (position & (rings->size - 1));
}

/* Records are aligned to 8 bytes, so neither a header nor a time wraps around. */
static void peek(const struct rings *rings, struct ring *ring)
{
	if (ring->tail == ring->head) {
		ring->next_time = UINT64_MAX;
		return;
	}

	const struct perf_event_header *header = data_at(rings, ring, ring->tail);
	const size_t stamp = header->type == PERF_RECORD_SAMPLE
				     ? offsetof(struct sample_start, stamp)
				     : header->size - sizeof(struct trailer);

	ring->next_time = *(const uint64_t *)data_at(
		rings, ring, ring->tail + stamp + offsetof(struct stamp, time));
}

/* Moves the records at the tail that are no newer than @limit to the backlog. */
static void move_run(struct rings *rings, struct ring *ring, uint64_t limit)
{
	const uint64_t start = ring->tail;

	while (ring->next_time <= limit) {
		const struct perf_event_header *header = data_at(rings, ring, ring->tail);

		ring->tail += header->size;
		peek(rings, ring);
	}

	const size_t size = ring->tail - start;
	const size_t before_wrap = MIN(size, rings->size - (start & (rings->size - 1)));

	g_byte_array_append(rings->backlog, data_at(rings, ring, start), (guint)before_wrap);
	g_byte_array_append(rings->backlog, data_at(rings, ring, 0), (guint)(size - before_wrap));
}

static bool move_oldest_run(struct rings *rings, uint64_t horizon)
{
	struct ring *oldest = rings->ring;
	uint64_t limit = horizon;

	for (struct ring *ring = oldest + 1; ring < rings->ring + rings->count; ring++) {
		limit = MIN(limit, MAX(ring->next_time, oldest->next_time));
		if (ring->next_time < oldest->next_time)
			oldest = ring;
	}
	if (oldest->next_time > horizon)
		return false;
	move_run(rings, oldest, limit);
	return true;
}

static uint64_t head_of(const struct ring *ring)
{
	return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static uint64_t drain(struct rings *rings)
{
	/* The clock is read first: the causes of all that is no newer are in the rings by then. */
	const uint64_t horizon = event_clock_ns();
	struct ring *const end = rings->ring + rings->count;

	for (struct ring *ring = rings->ring; ring < end; ring++) {
		ring->head = head_of(ring);
		peek(rings, ring);
	}
	while (move_oldest_run(rings, horizon))
		continue;
	for (struct ring *ring = rings->ring; ring < end; ring++) {
		const uint64_t old_tail = ring->control->data_tail;

		__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
		if (head_of(ring) - old_tail > rings->size - LARGEST_RECORD)
			ring->was_full = true;
	}
	return horizon;
}

static void *drain_until_told(void *data)
{
	struct rings *rings = data;
	g_autofree struct pollfd *fds = g_new(struct pollfd, rings->count + 1);

	for (unsigned i = 0; i <= rings->count; i++)
		fds[i] = (struct pollfd){ i ? rings->ring[i - 1].fd : rings->quit_fd, POLLIN, 0 };
	while (poll(fds, rings->count + 1, -1) < 0 || !fds[0].revents) {
		g_mutex_lock(&rings->lock);
		if (rings->backlog->len < BACKLOG_LIMIT)
			drain(rings);
		g_mutex_unlock(&rings->lock);
	}
	return NULL;
}

static bool open_owners(struct rings *rings, GError **error)
{
	const int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);

	rings->ring = g_new0(struct ring, (unsigned)cpus);
	for (int cpu = 0; cpu < cpus; cpu++) {
		const int fd = open_event(dummy_event, 0, cpu);

		if (fd >= 0)
			rings->ring[rings->count++] = (struct ring){ .fd = fd, .cpu = cpu };
		else if (errno != ENODEV) /* an offline CPU */
			return refuse_events(error, errno);
	}
	return rings->count || refuse_events(error, ENODEV);
}

static void unmap_all(struct rings *rings)
{
	for (unsigned i = 0; i < rings->count && rings->ring[i].control; i++)
		munmap(g_steal_pointer(&rings->ring[i].control), page_size() + rings->size);
}

static bool map_all(struct rings *rings)
{
	for (unsigned i = 0; i < rings->count; i++) {
		void *memory = mmap(NULL, page_size() + rings->size, PROT_READ | PROT_WRITE,
				    MAP_SHARED, rings->ring[i].fd, 0);

		if (memory == MAP_FAILED) {
			unmap_all(rings);
			return false;
		}
		rings->ring[i].control = memory;
	}
	return true;
}

static bool map_within_budget(struct rings *rings, GError **error)
{
	const size_t smallest = MAX(SMALLEST_RING, page_size());

	for (rings->size = LARGEST_RING; rings->size >= smallest; rings->size /= 2)
		if (rings->size * rings->count <= ALL_RINGS && map_all(rings))
			return true;
	return fail(error, ERROR_INPUT,
		    _("cannot lock %zu KiB of memory for the kernel's buffers; raise "
		      "kernel.perf_event_mlock_kb or \"ulimit -l\", or grant CAP_IPC_LOCK"),
		    (smallest + page_size()) * rings->count / 1024);
}

struct rings *rings_open(GError **error)
{
	struct rings *rings = g_new0(struct rings, 1);

	g_mutex_init(&rings->lock);
	rings->backlog = g_byte_array_new();
	rings->quit_fd = eventfd(0, EFD_CLOEXEC);
	if (!open_owners(rings, error) || !map_within_budget(rings, error)) {
		rings_free(rings);
		return NULL;
	}
	rings->drainer = start_deaf_thread("rings", drain_until_told, rings);
	return rings;
}

void rings_free(struct rings *rings)
{
	if (rings->drainer) {
		eventfd_write(rings->quit_fd, 1);
		g_thread_join(rings->drainer);
	}
	unmap_all(rings);
	for (unsigned i = 0; i < rings->count; i++)
		close(rings->ring[i].fd);
	close_fd(&rings->quit_fd);
	g_byte_array_unref(rings->backlog);
	g_mutex_clear(&rings->lock);
	g_free(rings->ring);
	g_free(rings);
}

unsigned rings_count(const struct rings *rings)
{
	return rings->count;
}

int rings_open_event(const struct rings *rings, unsigned ring, struct perf_event_attr attr,
		     int32_t tid)
{
	int fd = open_event(attr, tid, rings->ring[ring].cpu);

	if (fd >= 0 && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, rings->ring[ring].fd))
		close_fd(&fd);
	return fd;
}

void rings_take(struct rings *rings, struct batch *batch)
{
	GByteArray *emptied =
		batch->records ? g_byte_array_set_size(batch->records, 0) : g_byte_array_new();

	g_mutex_lock(&rings->lock);
	batch->horizon = drain(rings);
	batch->records = rings->backlog;
	rings->backlog = emptied;
	g_mutex_unlock(&rings->lock);
}

/* Has the kernel write a record to @ring, by taking our own name again on its CPU. */
static void write_to_ring(const struct rings *rings, unsigned ring)
{
	struct perf_event_attr attr = dummy_event;
	char name[TASK_NAME_SIZE];
	cpu_set_t before;
	cpu_set_t there;

	attr.comm = true;
	CPU_ZERO(&there);
	CPU_SET((size_t)rings->ring[ring].cpu, &there);
	if (sched_getaffinity(0, sizeof before, &before) ||
	    sched_setaffinity(0, sizeof there, &there))
		return;

	int fd = rings_open_event(rings, ring, attr, 0);

	if (!prctl(PR_GET_NAME, name))
		prctl(PR_SET_NAME, name);
	close_fd(&fd);
	sched_setaffinity(0, sizeof before, &before);
}

void rings_flush_losses(struct rings *rings)
{
	for (unsigned i = 0; i < rings->count; i++)
		if (atomic_exchange(&rings->ring[i].was_full, false))
			write_to_ring(rings, i);
}

void batch_clear(struct batch *batch)
{
	g_clear_pointer(&batch->records, g_byte_array_unref);
}
