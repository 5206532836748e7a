#include "config.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "ui/browser/signals.h"

static const int polled[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH };
static const int fatal[] = { SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP };

static struct sigaction previous[NSIG];
static atomic_bool arrived[NSIG];
static void (*crash_hook)(void);
static int wakeup = -1;

static void note_arrival(int number)
{
	const int saved_errno = errno;

	arrived[number] = true;
	eventfd_write(wakeup, 1);
	errno = saved_errno;
}

static void crash(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
	sigaction(number, &previous[number], NULL);
	crash_hook();
	/* A fault happens again on return, with its address intact for the earlier handler. */
	if (info->si_code <= 0 || number == SIGTRAP)
		raise(number);
}

void signals_catch(void (*on_crash)(void))
{
	const struct sigaction noting = { .sa_handler = note_arrival, .sa_flags = SA_RESTART };
	const struct sigaction crashing = { .sa_sigaction = crash, .sa_flags = SA_SIGINFO };

	crash_hook = on_crash;
	wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	for (size_t i = 0; i < G_N_ELEMENTS(polled); i++)
		sigaction(polled[i], &noting, &previous[polled[i]]);
	for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
		sigaction(fatal[i], &crashing, &previous[fatal[i]]);
}

void signals_release(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(polled); i++)
		sigaction(polled[i], &previous[polled[i]], NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
		sigaction(fatal[i], &previous[fatal[i]], NULL);
	close(wakeup);
	wakeup = -1;
}

int signals_fd(void)
{
	return wakeup;
}

void signals_drain(void)
{
	eventfd_t count;

	eventfd_read(wakeup, &count);
}

bool signals_take(int number)
{
	return atomic_exchange(&arrived[number], false);
}

void signals_stop_job(void)
{
	struct sigaction ours;

	sigaction(SIGTSTP, &previous[SIGTSTP], &ours);
	kill(0, SIGTSTP);
	sigaction(SIGTSTP, &ours, NULL);
}
