#include "config.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "perfdata/header.h"
#include "perfdata/input.h"
#include "perfdata/mapping.h"
#include "perfdata/spool.h"

enum {
	BLOCK_SIZE = 1 << 20,
	/* Mapped past the end, since a file that is written over may give any record any size. */
	LONGEST_RECORD = UINT16_MAX,
	TAIL_SIZE = 256,
};

struct input_source {
	int fd;
	int stop_fd;
	struct stat status;
	struct mapping *mapping;
	GBytes *tail; /* the mapping's last bytes, as they were */
	struct archive *archive;
	struct spool *spool;
	void *block;
};

static struct input *input_new(int fd, const char *name)
{
	struct input *input = g_new0(struct input, 1);

	input->name = g_strdup(name);
	input->bytes = cursor_over("", 0, false);
	input->source = g_new0(struct input_source, 1);
	input->source->fd = fd;
	return input;
}

static void close_source(struct input *input)
{
	struct input_source *source = input->source;

	input->ended = true;
	g_clear_pointer(&source->archive, archive_read_free);
	g_clear_pointer(&source->block, g_free);
	if (source->fd >= 0)
		close(source->fd);
	source->fd = -1;
}

void input_free(struct input *input)
{
	close_source(input);
	g_clear_pointer(&input->source->mapping, mapping_free);
	g_clear_pointer(&input->source->tail, g_bytes_unref);
	g_clear_pointer(&input->source->spool, spool_free);
	g_free(input->source);
	g_free(input->name);
	g_free(input->directory);
	g_free(input->damage);
	g_free(input);
}

struct input *input_from_stream(int fd, const char *name)
{
	struct input *input = input_new(fd, name);

	input->is_live = true;
	return input;
}

struct input *input_from_bytes(const void *bytes, size_t size, const char *name)
{
	struct input *input = input_new(-1, name);

	input->bytes = cursor_over(bytes, size, false);
	input->given = input->size = size;
	input->ended = true;
	return input;
}

static void fail_to_open(const char *path, int number, GError **error)
{
	struct stat status;

	if (number == EACCES && !stat(path, &status) && status.st_uid == 0)
		fail(error, ERROR_INPUT,
		     _("%s: only root may read it; make it yours with \"sudo chown -R $USER\", or "
		       "run mapview with sudo"),
		     path);
	else
		fail(error, ERROR_INPUT, "%s: %s", path, g_strerror(number));
}

/* A plain recording is read where it lies. Anything else passes through libarchive and a spool. */
static bool map_if_plain(struct input *input, bool headerless, GError **error)
{
	struct input_source *source = input->source;
	const size_t size = source->status.st_size;

	if (!S_ISREG(source->status.st_mode) || !size || lseek(source->fd, 0, SEEK_CUR))
		return true;
	source->mapping = mapping_new(source->fd, 0, size + LONGEST_RECORD);
	if (!source->mapping)
		return errno == ENODEV ||
		       fail(error, ERROR_INPUT, "%s: %s", input->name, g_strerror(errno));

	const struct cursor bytes = cursor_over(mapping_bytes(source->mapping), size, false);

	if (headerless || header_has_magic(bytes)) {
		source->tail = g_bytes_new(bytes.end - MIN(size, TAIL_SIZE), MIN(size, TAIL_SIZE));
		input->bytes = bytes;
		input->given = input->size = size;
		close_source(input);
	} else {
		g_clear_pointer(&source->mapping, mapping_free);
	}
	return true;
}

static struct input *open_descriptor(int fd, const char *name, bool headerless, GError **error)
{
	if (fd < 0) {
		fail_to_open(name, errno, error);
		return NULL;
	}

	struct input *input = input_new(fd, name);

	if (fstat(fd, &input->source->status)) {
		fail_to_open(name, errno, error);
	} else if (isatty(fd)) {
		fail(error, ERROR_INPUT,
		     _("%s is a terminal; pipe a recording in: perf record -o - COMMAND | mapview "
		       "-"),
		     name);
	} else if (map_if_plain(input, headerless, error)) {
		if (S_ISREG(input->source->status.st_mode))
			input->saved = input->source->status.st_mtim;
		return input;
	}
	input_free(input);
	return NULL;
}

struct input *input_open_part(const char *path, GError **error)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	struct input *input = open_descriptor(fd, path, true, error);

	if (input)
		close_source(input);
	return input;
}

struct input *input_open(const char *path, GError **error)
{
	if (!strcmp(path, "-"))
		return open_descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), _("standard input"),
				       false, error);

	const bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
	g_autofree char *file = g_build_filename(path, is_directory ? "data" : NULL, NULL);
	const int fd = open(file, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);

	if (fd < 0 && is_directory && errno == ENOENT) {
		fail(error, ERROR_INPUT,
		     _("%s: this folder is no recording: it has no file named data"), path);
		return NULL;
	}

	struct input *input = open_descriptor(fd, fd < 0 ? path : file, false, error);

	if (input)
		input->directory = g_path_get_dirname(file);
	return input;
}

static la_ssize_t read_block(struct archive *archive, void *data, const void **block)
{
	const struct input_source *source = data;
	struct pollfd fds[] = { { source->fd, POLLIN, 0 }, { source->stop_fd, POLLIN, 0 } };
	ssize_t size;

	*block = source->block;
	do {
		poll(fds, G_N_ELEMENTS(fds), -1);
		if (fds[1].revents)
			return 0;
		size = read(source->fd, source->block, BLOCK_SIZE);
	} while (size < 0 && (errno == EINTR || errno == EAGAIN));
	if (size < 0)
		archive_set_error(archive, errno, "%s", g_strerror(errno));
	return size;
}

static int open_archive(struct input *input)
{
	struct input_source *source = input->source;
	struct archive_entry *entry;

	/* Fewer, larger reads, and more slack for a recorder that must not wait. */
	fcntl(source->fd, F_SETPIPE_SZ, BLOCK_SIZE);
	source->block = g_malloc(BLOCK_SIZE);
	source->spool = spool_new(input->is_live);
	source->archive = archive_read_new();
	archive_read_support_filter_gzip(source->archive);
	archive_read_support_filter_xz(source->archive);
	archive_read_support_filter_bzip2(source->archive);
	archive_read_support_filter_zstd(source->archive);
	archive_read_support_format_raw(source->archive);
	archive_read_support_format_empty(source->archive);

	const int status = archive_read_open(source->archive, source, NULL, read_block, NULL);

	input->wrapped = archive_filter_count(source->archive) > 1;
	return status == ARCHIVE_OK ? archive_read_next_header(source->archive, &entry) : status;
}

static bool keep_block(struct input *input, const void *block, size_t size, GError **error)
{
	const size_t unused = cursor_left(&input->bytes) + size;

	if (!size)
		return true;
	if (!spool_write(input->source->spool, block, size, input->given, error))
		return false;

	const uint8_t *tail = spool_tail(input->source->spool, unused, error);

	if (tail)
		input->bytes = cursor_over(tail, unused, input->bytes.swapped);
	return tail;
}

bool input_read_more(struct input *input, int stop_fd, GError **error)
{
	struct input_source *source = input->source;
	const void *block = NULL;
	size_t size = 0;
	la_int64_t offset;

	source->stop_fd = stop_fd;

	int status = source->archive ? ARCHIVE_OK : open_archive(input);

	if (status == ARCHIVE_OK)
		status = archive_read_data_block(source->archive, &block, &size, &offset);
	if (status != ARCHIVE_OK) {
		const char *reason = archive_error_string(source->archive);

		if (status != ARCHIVE_EOF)
			input->damage = g_strdup(
				reason ? reason : _("the compressed data is damaged or cut short"));
		close_source(input);
		return true;
	}
	input->given = archive_filter_bytes(source->archive, -1) + (input->wrapped ? 0 : size);
	if (keep_block(input, block, size, error))
		return true;
	close_source(input);
	return false;
}

void input_abandon(struct input *input)
{
	close_source(input);
}

bool input_has_changed(const struct input *input)
{
	const struct input_source *source = input->source;
	size_t size;

	if (!source->tail)
		return false;

	const void *tail = g_bytes_get_data(source->tail, &size);

	return memcmp(mapping_bytes(source->mapping) + input->size - size, tail, size) != 0 ||
	       mapping_has_shrunk(source->mapping);
}

gboolean input_is_same(gconstpointer a, gconstpointer b)
{
	const struct stat *first = &((const struct input *)a)->source->status;
	const struct stat *second = &((const struct input *)b)->source->status;

	return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}
