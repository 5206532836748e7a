#include "config.h"

#include "base/thread.h"
#include "live/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "live/stream.h"

enum {
	CHUNK_SIZE = 1 << 16,
	/* A recorder writes whole records in bursts, so a pause is the place to cut. */
	PAUSE_MS = 10,
	LONGEST_BURST_MS = 1000,
};

struct relay {
	int source_fd;
	int stop_fd;
	int reader_fd; /* until it is taken */
	uint64_t deadline;
	struct stream stream;
	GThread *thread;
};

static bool copy_chunk(struct relay *relay)
{
	struct stream *stream = &relay->stream;
	uint8_t chunk[CHUNK_SIZE];
	const ssize_t size = read(relay->source_fd, chunk, sizeof chunk);

	if (size <= 0)
		return false;
	/* A recorder that fails before it writes leaves an older file alone. */
	if (stream->file.temporary_path)
		outfile_commit(&stream->file, &stream->file_error);
	encode_bytes(&stream->pending, chunk, (size_t)size);
	stream_send(stream);
	return !stream->reader_gone && !stream->file_error;
}

static void *run(void *data)
{
	struct relay *relay = data;
	struct pollfd fds[] = { { relay->source_fd, POLLIN, 0 }, { relay->stop_fd, POLLIN, 0 } };

	for (bool going = true; going;) {
		const uint64_t now = event_clock_ns();
		const bool is_over = now >= relay->deadline;
		const uint64_t left_ms = is_over ? 0 : (relay->deadline - now) / NS_PER_MS;

		poll(fds, G_N_ELEMENTS(fds), (int)CLAMP(left_ms, PAUSE_MS, INT_MAX));
		if (fds[1].revents) {
			fds[1].fd = -1;
			relay->deadline = MIN(relay->deadline, event_clock_ns());
		}
		going = fds[0].revents ? copy_chunk(relay) : !is_over;
		if (is_over && now - relay->deadline > LONGEST_BURST_MS * NS_PER_MS)
			going = false;
	}
	close_fd(&relay->stream.pipe_fd);
	close_fd(&relay->source_fd);
	return NULL;
}

static bool start(struct relay *relay, const struct capture_options *options, GError **error)
{
	relay->reader_fd = stream_open(&relay->stream);
	if (relay->source_fd < 0 || relay->stop_fd < 0 || relay->reader_fd < 0)
		return fail(error, ERROR_INPUT, _("cannot read the stream: %s"), g_strerror(errno));
	if (options->save_path &&
	    !outfile_open(&relay->stream.file, options->save_path, EXISTING_KEEP_AS_OLD, error))
		return false;
	relay->deadline = deadline_after(options->duration_ns);
	relay->thread = start_deaf_thread("relay", run, relay);
	return true;
}

struct relay *relay_start(int fd, const struct capture_options *options, GError **error)
{
	struct relay *relay = g_new0(struct relay, 1);

	relay->source_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	relay->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (!start(relay, options, error))
		g_clear_pointer(&relay, relay_free);
	return relay;
}

int relay_take_stream(struct relay *relay)
{
	return steal_fd(&relay->reader_fd);
}

bool relay_finish(struct relay *relay, GError **error)
{
	if (relay->thread) {
		eventfd_write(relay->stop_fd, 1);
		g_thread_join(g_steal_pointer(&relay->thread));
	}
	return !relay->stream.file_error ||
	       fail(error, ERROR_INPUT, "%s", relay->stream.file_error->message);
}

bool relay_file_is_displaced(const struct relay *relay)
{
	return outfile_is_displaced(&relay->stream.file);
}

void relay_free(struct relay *relay)
{
	close_fd(&relay->reader_fd);
	relay_finish(relay, NULL);
	stream_close(&relay->stream);
	close_fd(&relay->source_fd);
	close_fd(&relay->stop_fd);
	g_free(relay);
}
