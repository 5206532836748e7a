#include "config.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "perfdata/mapping.h"

/* The signal handler walks the list, so entries are used again and never freed. */
struct mapping {
	uint8_t *_Atomic bytes; /* NULL while the entry is spare */
	size_t size;
	atomic_bool shrunk;
	struct mapping *next;
};

static struct mapping *_Atomic mappings;
static struct sigaction earlier_action;
static size_t page_size;
static GMutex lock;

static void on_bus_error(int signal_number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
	const uintptr_t address = (uintptr_t)info->si_addr;

	for (struct mapping *mapping = mappings; mapping; mapping = mapping->next) {
		uint8_t *bytes = mapping->bytes;

		if (!bytes || address - (uintptr_t)bytes >= mapping->size)
			continue;

		const size_t kept = (address - (uintptr_t)bytes) / page_size * page_size;

		mapping->shrunk = true;
		if (mmap(bytes + kept, mapping->size - kept, PROT_READ,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
			return;
	}
	/* Not ours: the access is tried again, and fails in the usual way. */
	sigaction(signal_number, &earlier_action, NULL);
}

static struct mapping *spare_entry(void)
{
	for (struct mapping *mapping = mappings; mapping; mapping = mapping->next)
		if (!mapping->bytes)
			return mapping;

	if (!mappings) {
		const struct sigaction action = { .sa_sigaction = on_bus_error,
						  .sa_flags = SA_SIGINFO };

		page_size = sysconf(_SC_PAGESIZE);
		sigaction(SIGBUS, &action, &earlier_action);
	}

	struct mapping *mapping = g_new0(struct mapping, 1);

	mapping->next = mappings;
	mappings = mapping;
	return mapping;
}

struct mapping *mapping_new(int fd, uint64_t offset, size_t size)
{
	uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, (off_t)offset);

	if (bytes == MAP_FAILED)
		return NULL;

	g_mutex_lock(&lock);
	struct mapping *mapping = spare_entry();

	mapping->size = size;
	mapping->shrunk = false;
	mapping->bytes = bytes;
	g_mutex_unlock(&lock);
	return mapping;
}

void mapping_free(struct mapping *mapping)
{
	const size_t size = mapping->size;

	munmap(atomic_exchange(&mapping->bytes, NULL), size);
}

const uint8_t *mapping_bytes(const struct mapping *mapping)
{
	return mapping->bytes;
}

bool mapping_has_shrunk(const struct mapping *mapping)
{
	return mapping->shrunk;
}
