#include "config.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "symbols/disk.h"
#include "symbols/probe.h"

enum {
	RING_PAGES = 4, /* room for a record with the longest path */
};

struct probe {
	bool tried;
	int fd;
	size_t page_size;
};

/* The start of an MMAP2 record. */
struct announcement {
	struct perf_event_header header;
	uint32_t pid;
	uint32_t tid;
	uint64_t start;
	uint64_t length;
	uint64_t offset;
	uint32_t major;
	uint32_t minor;
	uint64_t inode;
	uint64_t generation;
};

struct probe *probe_new(void)
{
	struct probe *probe = g_new0(struct probe, 1);

	probe->fd = -1;
	probe->page_size = (size_t)sysconf(_SC_PAGESIZE);
	return probe;
}

void probe_free(struct probe *probe)
{
	if (probe->fd >= 0)
		close(probe->fd);
	g_free(probe);
}

/* It has a ring only during a question, and records nothing in between. */
static bool open_event(struct probe *probe)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.mmap_data = 1,
		.mmap2 = 1,
		.sample_id_all = 1,
	};

	if (!probe->tried)
		probe->fd =
			(int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	probe->tried = true;
	return probe->fd >= 0;
}

static bool read_announcement(const struct perf_event_mmap_page *ring, size_t page_size,
			      const void *mapped, struct announcement *out, uint64_t *time)
{
	const uint8_t *data = (const uint8_t *)ring + page_size;
	const uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);

	/* The ring's own map may come first. */
	for (uint64_t at = 0; at + sizeof(*out) <= MIN(head, RING_PAGES * page_size);
	     at += out->header.size) {
		memcpy(out, data + at, sizeof(*out));
		if (out->header.type == PERF_RECORD_MMAP2 && out->start == (uintptr_t)mapped) {
			memcpy(time, data + at + out->header.size - sizeof(*time), sizeof(*time));
			return true;
		}
	}
	return false;
}

/* Maps a page of @fd, or of shared memory if that is -1. Neither merges with a neighbour. */
static bool announce(struct probe *probe, int fd, struct announcement *out, uint64_t *time)
{
	const size_t ring_size = (1 + RING_PAGES) * probe->page_size;
	void *ring = open_event(probe) ? mmap(NULL, ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
					      probe->fd, 0)
				       : MAP_FAILED;
	bool found = false;

	if (ring == MAP_FAILED)
		return false;

	void *mapped = mmap(NULL, probe->page_size, PROT_NONE,
			    fd < 0 ? MAP_SHARED | MAP_ANONYMOUS : MAP_PRIVATE, fd, 0);

	if (mapped != MAP_FAILED) {
		found = read_announcement(ring, probe->page_size, mapped, out, time);
		munmap(mapped, probe->page_size);
	}
	munmap(ring, ring_size);
	return found;
}

bool probe_identity(struct probe *probe, const char *path, struct file_identity *out)
{
	struct disk_status status;
	struct announcement record;
	uint64_t time;
	const int fd = disk_open(path, &status);

	if (fd < 0)
		return false;

	const bool found = status.size && announce(probe, fd, &record, &time);

	close(fd);
	if (found)
		*out = (struct file_identity){ .inode = record.inode,
					       .generation = record.generation };
	return found;
}

bool probe_clock(struct probe *probe, uint64_t *now)
{
	struct announcement record;

	return announce(probe, -1, &record, now);
}
