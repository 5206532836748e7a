#include "config.h"

#include "live/refusal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "live/system.h"

enum {
	PARANOID_OWN_TASKS = 2, /* the highest setting that lets users watch their processes */
};

int64_t kernel_setting(const char *name)
{
	g_autofree char *path = g_strconcat("/proc/sys/kernel/", name, NULL);
	g_autofree char *text = read_text_at(AT_FDCWD, path);

	return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

static int paranoia(void)
{
	return (int)kernel_setting("perf_event_paranoid");
}

static bool is_denial(int code)
{
	return code == EACCES || code == EPERM;
}

bool refuse_events(GError **error, int code)
{
	if (is_denial(code) && paranoia() > PARANOID_OWN_TASKS)
		return fail(error, ERROR_INPUT,
			    _("the kernel refuses perf events, because kernel.perf_event_paranoid "
			      "is %d; set it to 2 or less with sysctl, or run as root"),
			    paranoia());
	if (is_denial(code))
		return fail(error, ERROR_INPUT,
			    _("a seccomp filter or a security module refuses perf_event_open; in a "
			      "container, allow that call or add CAP_PERFMON"));
	if (code == ENOSYS)
		return fail(error, ERROR_INPUT,
			    _("there is no perf_event_open here: the kernel lacks "
			      "CONFIG_PERF_EVENTS, or a sandbox hides the call"));
	return fail(error, ERROR_INPUT, _("cannot open perf events: %s"), g_strerror(code));
}

bool refuse_system(GError **error, int code)
{
	if (!is_denial(code))
		return refuse_events(error, code);
	return fail(error, ERROR_INPUT,
		    _("watching the whole system needs root, CAP_PERFMON, or "
		      "kernel.perf_event_paranoid at 0 or less; it is %d"),
		    paranoia());
}

bool check_process_descriptors(GError **error)
{
	const int fd = open_process(getpid());

	if (fd >= 0)
		return !close(fd);
	return fail(error, ERROR_INPUT,
		    _("cannot follow a process without pidfd_open: the kernel is older than 5.3, "
		      "or a sandbox refuses the call"));
}

bool refuse_process(GError **error, int code, int32_t pid)
{
	if (code == ESRCH || code == ENOENT)
		return fail(error, ERROR_INPUT, _("there is no running process %d"), pid);
	if (is_denial(code))
		return fail(error, ERROR_INPUT,
			    _("process %d belongs to another user or is protected; watching it "
			      "needs root or CAP_SYS_PTRACE"),
			    pid);
	return fail(error, ERROR_INPUT, _("cannot watch process %d: %s"), pid, g_strerror(code));
}
