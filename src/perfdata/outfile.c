#include "config.h"

#include "perfdata/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "perfdata/storage.h"

static bool fail_to_write(const char *name, GError **error)
{
	return fail(error, ERROR_INPUT, _("cannot write %s: %s"), name, g_strerror(errno));
}

static bool may_take_name(const struct outfile *file, GError **error)
{
	struct stat status;

	if (lstat(file->path, &status))
		return errno == ENOENT || fail_to_write(file->name, error);
	if (!S_ISREG(status.st_mode))
		return fail(error, ERROR_INPUT, _("cannot write %s: it is not a regular file"),
			    file->name);
	return file->existing != EXISTING_REFUSE ||
	       fail(error, ERROR_INPUT, _("%s exists; write! saves anyway, and keeps it as %s.old"),
		    file->name, file->name);
}

bool outfile_open(struct outfile *file, const char *name, enum existing_file existing,
		  GError **error)
{
	g_autofree char *resolved = realpath(name, NULL);

	*file = (struct outfile){ .fd = -1, .name = name, .existing = existing };
	if (!*name || g_str_equal(name, "-"))
		return fail(error, ERROR_USAGE, _("a recording can only be saved to a named file"));
	/*
	 * realpath() would follow a link that the kernel refuses to, such as a stranger's in /tmp.
	 */
	if (resolved && access(name, F_OK))
		return fail_to_write(name, error);
	file->path = g_strdup(resolved ? resolved : name);
	if (!may_take_name(file, error))
		return false;

	g_autofree char *folder = g_path_get_dirname(file->path);
	g_autofree char *temporary = g_build_filename(folder, ".mapview-XXXXXX", NULL);

	file->fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0600);
	if (file->fd < 0)
		return fail_to_write(name, error);
	file->temporary_path = g_steal_pointer(&temporary);
	return true;
}

bool outfile_append(const struct outfile *file, const void *bytes, size_t size, GError **error)
{
	if (!disk_has_room(file->fd, size))
		return fail(error, ERROR_INPUT, _("the disk that holds %s is nearly full"),
			    file->name);
	return write_all(file->fd, bytes, size) || fail_to_write(file->name, error);
}

bool outfile_overwrite_start(const struct outfile *file, const void *bytes, size_t size,
			     GError **error)
{
	return (!lseek(file->fd, 0, SEEK_SET) && write_all(file->fd, bytes, size)) ||
	       fail_to_write(file->name, error);
}

/* An empty file, as from mktemp, is not worth the older one that it would replace. */
static bool keep_as_old(const struct outfile *file, GError **error)
{
	g_autofree char *old = g_strconcat(file->path, ".old", NULL);
	struct stat status;

	return lstat(file->path, &status) || !status.st_size || !rename(file->path, old) ||
	       fail_to_write(old, error);
}

bool outfile_commit(struct outfile *file, GError **error)
{
	if (!may_take_name(file, error) ||
	    (file->existing == EXISTING_KEEP_AS_OLD && !keep_as_old(file, error)))
		return false;
	if (rename(file->temporary_path, file->path))
		return fail_to_write(file->name, error);
	g_clear_pointer(&file->temporary_path, g_free);
	return true;
}

bool outfile_is_displaced(const struct outfile *file)
{
	struct stat own;
	struct stat named;

	return file->fd >= 0 && (fstat(file->fd, &own) || lstat(file->path, &named) ||
				 own.st_dev != named.st_dev || own.st_ino != named.st_ino);
}

void outfile_clear(struct outfile *file)
{
	if (file->temporary_path)
		unlink(file->temporary_path);
	if (file->fd >= 0)
		close(file->fd);
	g_free(file->temporary_path);
	g_free(file->path);
	*file = (struct outfile){ .fd = -1 };
}
