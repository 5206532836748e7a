/*
 * Runs a command where a capture must be refused.
 *
 *   confined perf_event_open|pidfd_open ERRNO COMMAND...   the call fails, as in a container
 *   confined locked-memory 0 COMMAND...                    the user's budget for rings is spent
 */
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int deny(unsigned call, unsigned code)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | code),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog filter = { sizeof steps / sizeof *steps, steps };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static int map_ring(size_t pages)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof attr,
					.config = PERF_COUNT_SW_DUMMY,
					.exclude_kernel = 1 };
	const int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	const void *ring = mmap(NULL, (1 + pages) * (size_t)getpagesize(), PROT_READ | PROT_WRITE,
				MAP_SHARED, fd, 0);

	close(fd);
	return ring != MAP_FAILED;
}

static int spend_locked_memory(void)
{
	if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, 0 }))
		return -1;
	for (size_t pages = 128; pages; pages /= 2)
		while (map_ring(pages))
			continue;
	return 0;
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 4)
		return 125;

	const unsigned call = strcmp(argv[1], "pidfd_open") ? SYS_perf_event_open : SYS_pidfd_open;

	if (strcmp(argv[1], "locked-memory") ? deny(call, (unsigned)strtoul(argv[2], NULL, 10))
					     : spend_locked_memory())
		return 125;
	if (!fork()) {
		execvp(argv[3], argv + 3);
		_exit(127);
	}
	return wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 125;
}
