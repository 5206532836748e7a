#include "config.h"

#include "base/thread.h"
#include "live/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "live/proc.h"

enum {
	OUTPUT_KEPT = 1 << 20,
	GRACE_MS = 1000,
};

struct child {
	GPid pid;
	int end_fd;
	int output_fd; /* -1 unless the output is kept */
	int wakeup_fd;
	int quit_fd;
	GThread *listener;
	GMutex lock; /* over what follows */
	GByteArray *output;
	uint64_t output_bytes;
	bool reaped;
	int status;
};

/* Drops old lines once there is twice as much as is promised. */
static void trim_output(GByteArray *output)
{
	if (output->len < 2 * OUTPUT_KEPT)
		return;

	const uint8_t *cut = output->data + output->len - OUTPUT_KEPT;
	const uint8_t *newline = memchr(cut, '\n', OUTPUT_KEPT / 2);

	g_byte_array_remove_range(output, 0, (guint)((newline ? newline + 1 : cut) - output->data));
}

static bool keep_output(struct child *child)
{
	uint8_t chunk[65536];
	const ssize_t size = read(child->output_fd, chunk, sizeof chunk);

	if (size <= 0)
		return false;
	g_mutex_lock(&child->lock);
	trim_output(g_byte_array_append(child->output, chunk, (guint)size));
	child->output_bytes += (uint64_t)size;
	g_mutex_unlock(&child->lock);
	return true;
}

/* Outlasts the capture, which may end while the command runs on. */
static void *listen_to_child(void *data)
{
	struct child *child = data;
	struct pollfd fds[] = {
		{ child->quit_fd, POLLIN, 0 },
		{ child->output_fd, POLLIN, 0 },
		{ child->end_fd, POLLIN, 0 },
	};

	while (poll(fds, G_N_ELEMENTS(fds), -1) < 0 || !fds[0].revents) {
		if (fds[1].revents && !keep_output(child))
			fds[1].fd = -1;
		if (fds[2].revents)
			fds[2].fd = -1;
		eventfd_write(child->wakeup_fd, 1);
	}
	return NULL;
}

static void prepare_exec(void *streams)
{
	restore_file_limit();
	/* Without a terminal of its own to open, it can neither draw on ours nor take its keys. */
	if (*(enum command_streams *)streams == STREAMS_KEPT)
		setsid();
	if (*(enum command_streams *)streams == STREAMS_TO_STDERR)
		dup2(STDERR_FILENO, STDOUT_FILENO);
}

static bool spawn(struct child *child, char **argv, enum command_streams streams, GError **error)
{
	const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
				  G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
				  (streams == STREAMS_KEPT ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
	int output[2] = { -1, -1 };
	g_autoptr(GError) cause = NULL;

	if (streams == STREAMS_KEPT && pipe2(output, O_CLOEXEC))
		return fail(error, ERROR_INPUT, _("cannot run %s: %s"), argv[0], g_strerror(errno));
	child->output_fd = output[0];
	g_spawn_async_with_fds(NULL, argv, NULL, flags, prepare_exec, &streams, &child->pid, -1,
			       output[1], output[1], &cause);
	close_fd(&output[1]);
	if (cause)
		return fail(error, ERROR_INPUT, "%s", cause->message);
	child->end_fd = open_process(child->pid);
	return child->end_fd >= 0 ||
	       fail(error, ERROR_INPUT, _("cannot run %s: %s"), argv[0], g_strerror(errno));
}

struct child *child_start(char **argv, enum command_streams streams, int wakeup_fd, GError **error)
{
	struct child *child = g_new(struct child, 1);

	*child = (struct child){ .end_fd = -1,
				 .output_fd = -1,
				 .wakeup_fd = wakeup_fd,
				 .quit_fd = eventfd(0, EFD_CLOEXEC),
				 .output = g_byte_array_new() };
	g_mutex_init(&child->lock);
	if (!spawn(child, argv, streams, error)) {
		child_free(child);
		return NULL;
	}
	child->listener = start_deaf_thread("command", listen_to_child, child);
	return child;
}

/*
 * Descriptors for @pid and its descendants: unlike pids, they never come to name another process.
 */
static GArray *open_family(int32_t pid)
{
	g_autoptr(GHashTable) family = g_hash_table_new(NULL, NULL);
	GArray *fds = g_array_new(false, false, sizeof(int));
	GHashTableIter each;
	void *member;

	g_hash_table_add(family, GINT_TO_POINTER(pid));
	if (proc_is_ours()) {
		g_autoptr(GArray) processes = proc_list_processes();

		proc_add_descendants(family, processes, 0);
	}
	g_hash_table_iter_init(&each, family);
	while (g_hash_table_iter_next(&each, &member, NULL)) {
		const int fd = open_process(GPOINTER_TO_INT(member));

		if (fd >= 0)
			g_array_append_val(fds, fd);
	}
	return fds;
}

static void signal_all(const GArray *fds, int number)
{
	for (unsigned i = 0; i < fds->len; i++)
		syscall(SYS_pidfd_send_signal, g_array_index(fds, int, i), number, NULL, 0);
}

static void end_family(int32_t pid)
{
	g_autoptr(GArray) fds = open_family(pid);
	const int64_t deadline_ms = g_get_monotonic_time() / 1000 + GRACE_MS;

	signal_all(fds, SIGTERM);
	signal_all(fds, SIGCONT);
	for (unsigned i = 0; i < fds->len; i++)
		poll(&(struct pollfd){ g_array_index(fds, int, i), POLLIN, 0 }, 1,
		     (int)MAX(0, deadline_ms - g_get_monotonic_time() / 1000));
	signal_all(fds, SIGKILL);
	/*
	 * If it leads a process group, its orphans are in there. Its pid is ours until it is
	 * reaped.
	 */
	kill(-pid, SIGTERM);
	for (unsigned i = 0; i < fds->len; i++)
		close(g_array_index(fds, int, i));
}

static bool reap(struct child *child, int flags)
{
	if (!child->reaped)
		child->reaped = waitpid(child->pid, &child->status, flags) != 0;
	return child->reaped;
}

void child_free(struct child *child)
{
	if (child->pid && !reap(child, WNOHANG)) {
		end_family(child->pid);
		/* One that we may not signal, such as sudo, is not waited for. */
		reap(child, kill(child->pid, SIGKILL) ? WNOHANG : 0);
	}
	if (child->listener) {
		eventfd_write(child->quit_fd, 1);
		g_thread_join(child->listener);
	}
	close_fd(&child->end_fd);
	close_fd(&child->output_fd);
	close_fd(&child->quit_fd);
	g_byte_array_unref(child->output);
	g_mutex_clear(&child->lock);
	g_free(child);
}

int32_t child_pid(const struct child *child)
{
	return child->pid;
}

int child_end_fd(const struct child *child)
{
	return child->end_fd;
}

void child_get_state(struct child *child, struct capture_state *state)
{
	g_mutex_lock(&child->lock);
	state->command_pid = child->pid;
	state->command_ended = reap(child, WNOHANG);
	state->command_status = child->status;
	state->output_bytes = child->output_bytes;
	g_mutex_unlock(&child->lock);
}

GBytes *child_output(struct child *child)
{
	g_mutex_lock(&child->lock);

	GBytes *copy = g_bytes_new(child->output->data, child->output->len);

	g_mutex_unlock(&child->lock);
	return copy;
}
