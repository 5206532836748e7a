#include "config.h"

#include "live/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct rlimit first_file_limit;

size_t page_size(void)
{
	return (size_t)getpagesize();
}

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static void *read_clock_shift(void *out)
{
	static const char key[] = "monotonic";
	g_autofree char *text = read_text_at(AT_FDCWD, "/proc/self/timens_offsets");
	char *at = text ? strstr(text, key) : NULL;

	if (at) {
		const uint64_t seconds = (uint64_t)strtoll(at + strlen(key), &at, 10);

		*(uint64_t *)out = seconds * NS_PER_SECOND + strtoull(at, NULL, 10);
	}
	return NULL;
}

uint64_t event_clock_ns(void)
{
	static GOnce once = G_ONCE_INIT;
	static uint64_t shift;

	g_once(&once, read_clock_shift, &shift);
	return clock_ns(CAPTURE_CLOCK) - shift;
}

uint64_t deadline_after(uint64_t duration_ns)
{
	const uint64_t now = event_clock_ns();

	return duration_ns ? now + MIN(duration_ns, UINT64_MAX - now) : UINT64_MAX;
}

int steal_fd(int *fd)
{
	const int stolen = *fd;

	*fd = -1;
	return stolen;
}

void close_fd(int *fd)
{
	const int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

char *read_text_at(int folder, const char *path)
{
	int fd = openat(folder, path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return NULL;

	GString *text = g_string_new(NULL);
	char chunk[4096];
	ssize_t size;

	while ((size = read(fd, chunk, sizeof chunk)) > 0)
		g_string_append_len(text, chunk, size);
	close_fd(&fd);
	return g_string_free(text, size < 0);
}

int open_process(int32_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

uint64_t raise_file_limit(void)
{
	if (!first_file_limit.rlim_max)
		getrlimit(RLIMIT_NOFILE, &first_file_limit);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){ first_file_limit.rlim_max, first_file_limit.rlim_max });
	return first_file_limit.rlim_max;
}

void restore_file_limit(void)
{
	if (first_file_limit.rlim_max)
		setrlimit(RLIMIT_NOFILE, &first_file_limit);
}

/* In the child: holds nothing but the descriptors in @kept, until the parent closes @go. */
static G_GNUC_NORETURN void hold_until_closed(const bool *kept, int count, int go)
{
	char byte;

	for (int fd = 0; fd < count; fd++)
		if (!kept[fd] && fd != go)
			close(fd);
	closefrom(count);
	_exit(read(go, &byte, 1) < 0);
}

void close_in_background(const GArray *fds)
{
	int go[2] = { -1, -1 };
	const bool piped = !pipe2(go, O_CLOEXEC);
	int count = go[0] + 1;

	for (unsigned i = 0; i < fds->len; i++)
		count = MAX(count, g_array_index(fds, int, i) + 1);

	g_autofree bool *kept = g_new0(bool, (unsigned)count);

	for (unsigned i = 0; i < fds->len; i++)
		kept[g_array_index(fds, int, i)] = true;
	/* Only the last close of a descriptor waits. */
	if (piped && fork() == 0)
		hold_until_closed(kept, count, go[0]);
	for (unsigned i = 0; i < fds->len; i++)
		close(g_array_index(fds, int, i));
	close_fd(&go[0]);
	close_fd(&go[1]);
}
