#include "config.h"

#include "base/thread.h"
#include "live/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "base/text.h"
#include "live/child.h"
#include "live/host.h"
#include "live/recorder.h"
#include "live/refusal.h"

enum {
	STEP_MS = 40,
};

struct capture {
	const struct capture_options *options;
	char *name;
	GArray *pids;  /* of int32_t: the processes attached to, each once */
	GArray *polls; /* of struct pollfd: stop_fd, then one for each of those that still runs */
	int stop_fd;
	int wakeup_fd;
	int reader_fd; /* until it is taken */
	struct child *child;
	GThread *thread;
	/* These three are the thread's, once it runs. */
	struct events *events;
	struct recorder *recorder;
	struct stream stream;
	GMutex lock; /* over what follows */
	struct capture_state state;
	GPtrArray *warnings;
};

/* Takes over @message. */
static void warn(struct capture *capture, char *message)
{
	g_mutex_lock(&capture->lock);
	g_ptr_array_add(capture->warnings, message);
	g_mutex_unlock(&capture->lock);
	eventfd_write(capture->wakeup_fd, 1);
}

static void publish(struct capture *capture, enum capture_phase phase)
{
	const uint64_t lost = recorder_lost(capture->recorder);
	const bool displaced =
		phase != CAPTURE_RUNNING && outfile_is_displaced(&capture->stream.file);

	g_mutex_lock(&capture->lock);
	if (phase != capture->state.phase || lost != capture->state.lost)
		eventfd_write(capture->wakeup_fd, 1);
	capture->state.phase = phase;
	capture->state.lost = lost;
	capture->state.file_displaced = displaced;
	g_mutex_unlock(&capture->lock);
}

static struct pollfd *poll_at(const struct capture *capture, unsigned index)
{
	return &g_array_index(capture->polls, struct pollfd, index);
}

static void add_poll(struct capture *capture, int fd)
{
	const struct pollfd entry = { .fd = fd, .events = POLLIN };

	g_array_append_val(capture->polls, entry);
}

static void remove_poll(struct capture *capture, unsigned index)
{
	close(poll_at(capture, index)->fd);
	g_array_remove_index_fast(capture->polls, index);
}

/* Waits for the next step, and says whether the capture is over. */
static enum capture_phase wait_for_step(struct capture *capture, uint64_t deadline)
{
	const uint64_t now = event_clock_ns();

	if (now >= deadline)
		return CAPTURE_TIME_UP;
	poll(poll_at(capture, 0), capture->polls->len,
	     (int)MIN(STEP_MS, (deadline - now) / NS_PER_MS + 1));
	if (poll_at(capture, 0)->revents)
		return CAPTURE_STOPPED;
	if (capture->stream.file_error || capture->stream.reader_gone)
		return CAPTURE_FAILED;
	for (unsigned i = capture->polls->len - 1; i > 0; i--) {
		if (!poll_at(capture, i)->revents)
			continue;
		remove_poll(capture, i);
		if (capture->polls->len == 1)
			return CAPTURE_TARGET_ENDED;
	}
	return CAPTURE_RUNNING;
}

static void attach(struct capture *capture)
{
	g_autoptr(GHashTable) mapped = g_hash_table_new(NULL, NULL);
	const unsigned refused = recorder_attach(capture->recorder, capture->pids, mapped);

	if (refused) {
		warn(capture,
		     g_strdup_printf(
			     ngettext(
				     "the maps of %u process cannot be read without CAP_SYS_PTRACE",
				     "the maps of %u processes cannot be read without "
				     "CAP_SYS_PTRACE",
				     refused),
			     refused));
		return;
	}
	for (unsigned i = 0; i < capture->pids->len; i++) {
		const int32_t pid = g_array_index(capture->pids, int32_t, i);

		if (!g_hash_table_contains(mapped, GINT_TO_POINTER(pid)))
			warn(capture, g_strdup_printf(_("process %d has no maps to read: it has "
							"just ended, or is a thread of the kernel"),
						      pid));
	}
}

static void *run(void *data)
{
	struct capture *capture = data;
	const uint64_t deadline = deadline_after(capture->options->duration_ns);
	enum capture_phase phase = CAPTURE_RUNNING;

	attach(capture);
	while (phase == CAPTURE_RUNNING) {
		recorder_step(capture->recorder);
		publish(capture, phase);
		phase = wait_for_step(capture, deadline);
	}
	recorder_finish(capture->recorder);
	if (capture->stream.file_error) {
		warn(capture, g_strdup(capture->stream.file_error->message));
		phase = CAPTURE_FAILED;
	}
	publish(capture, phase);
	stream_close(&capture->stream);
	g_clear_pointer(&capture->recorder, recorder_free);
	g_clear_pointer(&capture->events, events_free);
	return NULL;
}

/* A thread's id stands for its process. */
static bool add_target(struct capture *capture, int32_t id, GError **error)
{
	const int32_t pid = proc_process_of(id);
	struct proc_status status;

	if (!pid || !proc_read_status(pid, &status) || status.ended)
		return refuse_process(error, ESRCH, id);
	for (unsigned i = 0; i < capture->pids->len; i++)
		if (g_array_index(capture->pids, int32_t, i) == pid)
			return true;

	const int fd = proc_may_read_maps(pid) ? open_process(pid) : -1;

	if (fd < 0)
		return refuse_process(error, errno, id);
	g_array_append_val(capture->pids, pid);
	add_poll(capture, fd);
	return true;
}

static bool add_targets(struct capture *capture, GError **error)
{
	const GArray *ids = capture->options->pids;

	if ((ids || capture->options->system_wide) && !proc_is_ours())
		return fail(
			error, ERROR_INPUT,
			_("/proc is not mounted, or shows another PID namespace than this one"));
	if ((ids || capture->options->command) && !check_process_descriptors(error))
		return false;
	for (unsigned i = 0; ids && i < ids->len; i++)
		if (!add_target(capture, g_array_index(ids, int32_t, i), error))
			return false;
	return true;
}

static char *make_name(const struct capture *capture)
{
	if (capture->options->command && !capture->pids->len) {
		g_autofree char *line = g_strjoinv(" ", capture->options->command);

		return text_escape(line);
	}
	if (capture->options->system_wide)
		return g_strdup(_("whole system"));

	GString *name = g_string_new("pid");

	for (unsigned i = 0; i < capture->pids->len; i++)
		g_string_append_printf(name, "%c%d", i ? ',' : ' ',
				       g_array_index(capture->pids, int32_t, i));
	return g_string_free(name, false);
}

static void put_head(struct capture *capture)
{
	const struct events *events = capture->events;
	const struct attr *clock = events->attrs->pdata[0];
	struct recording_info info;

	info_init(&info);
	host_describe(&info);
	if (events->tracepoints)
		info.tracing_data = g_bytes_ref(events->tracepoints->tracing_data);
	stream_put_head(&capture->stream, &info, events->attrs);
	info_clear(&info);
	if (!clock->raw.exclude_kernel)
		host_announce_kernel(&capture->stream);
}

/* The kernel takes a user's events off a process that gains privileges. */
static void warn_if_privileged(struct capture *capture, const char *program)
{
	const struct attr *clock = capture->events->attrs->pdata[0];
	g_autofree char *path = clock->raw.inherit ? g_find_program_in_path(program) : NULL;
	struct stat status;

	if (path && !stat(path, &status) &&
	    ((status.st_mode & S_ISUID && status.st_uid != geteuid()) ||
	     (status.st_mode & S_ISGID && status.st_gid != getegid())))
		warn(capture, g_strdup_printf(_("%s runs as another user or group, so the kernel "
						"hides it; run mapview as root"),
					      path));
}

static bool start_command(struct capture *capture, GError **error)
{
	const struct capture_options *options = capture->options;

	if (!options->command)
		return true;
	capture->child = child_start(options->command, options->streams, capture->wakeup_fd, error);
	if (!capture->child)
		return false;
	/* Beside processes to attach to, a command only says for how long, as with perf. */
	if (!capture->pids->len) {
		recorder_await(capture->recorder, child_pid(capture->child));
		warn_if_privileged(capture, options->command[0]);
	}
	while (capture->polls->len > 1)
		remove_poll(capture, 1);
	add_poll(capture, fcntl(child_end_fd(capture->child), F_DUPFD_CLOEXEC, 0));
	return true;
}

/* The file takes its name last, so that a command that cannot run leaves an older one alone. */
static bool start_recording(struct capture *capture, GError **error)
{
	const char *path = capture->options->save_path;
	struct outfile *file = &capture->stream.file;

	if (path && !outfile_open(file, path, EXISTING_KEEP_AS_OLD, error))
		return false;
	put_head(capture);
	capture->recorder = recorder_new(capture->events, &capture->stream, capture->options);
	return start_command(capture, error) && (!path || outfile_commit(file, error));
}

static bool start(struct capture *capture, GError **error)
{
	capture->reader_fd = stream_open(&capture->stream);
	capture->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	capture->wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	add_poll(capture, capture->stop_fd);
	if (capture->reader_fd < 0 || capture->stop_fd < 0 || capture->wakeup_fd < 0)
		return refuse_events(error, errno);
	if (!add_targets(capture, error))
		return false;
	capture->name = make_name(capture);
	capture->events = events_open(capture->options, capture->pids, error);
	if (!capture->events || !start_recording(capture, error))
		return false;
	capture->state.sees_unmaps = capture->events->tracepoints;
	capture->state.saving = capture->options->save_path;
	capture->thread = start_deaf_thread("capture", run, capture);
	return true;
}

struct capture *capture_start(const struct capture_options *options, GError **error)
{
	struct capture *capture = g_new0(struct capture, 1);

	capture->options = options;
	capture->pids = g_array_new(false, false, sizeof(int32_t));
	capture->polls = g_array_new(false, false, sizeof(struct pollfd));
	capture->warnings = g_ptr_array_new_with_free_func(g_free);
	g_mutex_init(&capture->lock);
	if (!start(capture, error))
		g_clear_pointer(&capture, capture_free);
	return capture;
}

int capture_take_stream(struct capture *capture)
{
	return steal_fd(&capture->reader_fd);
}

const char *capture_name(const struct capture *capture)
{
	return capture->name;
}

struct capture_state capture_state(struct capture *capture)
{
	eventfd_t changes;

	eventfd_read(capture->wakeup_fd, &changes);
	g_mutex_lock(&capture->lock);

	struct capture_state state = capture->state;

	g_mutex_unlock(&capture->lock);
	if (capture->child)
		child_get_state(capture->child, &state);
	return state;
}

int capture_wakeup_fd(const struct capture *capture)
{
	return capture->wakeup_fd;
}

char *capture_describe(const struct capture_state *state)
{
	const char *const phases[] = {
		[CAPTURE_RUNNING] = _("capturing"),
		[CAPTURE_TARGET_ENDED] = _("the process has ended"),
		[CAPTURE_TIME_UP] = _("the capture's time is up"),
		[CAPTURE_STOPPED] = _("the capture was stopped"),
		[CAPTURE_FAILED] = _("the capture was cut short"),
	};
	const int status = state->command_status;

	if (!state->command_ended)
		return g_strdup(phases[state->phase]);
	if (WIFSIGNALED(status))
		return g_strdup_printf(_("the command was killed by signal %d (%s)"),
				       WTERMSIG(status), g_strsignal(WTERMSIG(status)));
	return g_strdup_printf(_("the command exited with status %d"), WEXITSTATUS(status));
}

const char *capture_warning(struct capture *capture, unsigned index)
{
	g_mutex_lock(&capture->lock);

	const char *warning =
		index < capture->warnings->len ? capture->warnings->pdata[index] : NULL;

	g_mutex_unlock(&capture->lock);
	return warning;
}

GBytes *capture_command_output(struct capture *capture)
{
	return capture->child ? child_output(capture->child) : g_bytes_new(NULL, 0);
}

void capture_stop(struct capture *capture)
{
	const int saved = errno;

	eventfd_write(capture->stop_fd, 1);
	errno = saved;
}

void capture_free(struct capture *capture)
{
	close_fd(&capture->reader_fd);
	if (capture->thread) {
		capture_stop(capture);
		g_thread_join(capture->thread);
	}
	g_clear_pointer(&capture->child, child_free);
	g_clear_pointer(&capture->recorder, recorder_free);
	g_clear_pointer(&capture->events, events_free);
	stream_close(&capture->stream);
	for (unsigned i = 0; i < capture->polls->len; i++)
		close_fd(&poll_at(capture, i)->fd);
	close_fd(&capture->wakeup_fd);
	g_array_unref(capture->polls);
	g_array_unref(capture->pids);
	g_ptr_array_unref(capture->warnings);
	g_mutex_clear(&capture->lock);
	g_free(capture->name);
	g_free(capture);
}
