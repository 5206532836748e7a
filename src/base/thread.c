#include "config.h"

#include <signal.h>

#include "base/thread.h"

GThread *start_deaf_thread(const char *name, GThreadFunc run, void *data)
{
	sigset_t all;
	sigset_t before;

	sigfillset(&all);
	sigdelset(&all, SIGSEGV);
	sigdelset(&all, SIGBUS);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	GThread *thread = g_thread_new(name, run, data);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return thread;
}
