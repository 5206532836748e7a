#include "config.h"

#include <stdatomic.h>

#include "base/thread.h"
#include "query/forerunner.h"

struct forerunner {
	struct model *model;
	GThread *thread;
	atomic_bool stop;
};

static void *replay(void *data)
{
	struct forerunner *forerunner = data;

	while (!forerunner->stop && model_advance(forerunner->model, EVENTS_PER_SLICE))
		continue;
	return NULL;
}

struct forerunner *forerunner_start(struct model *model)
{
	struct forerunner *forerunner = g_new0(struct forerunner, 1);

	/* The first call looks up the tracepoints' formats, which no two threads may do at once. */
	model_advance(model, 0);
	forerunner->model = model;
	forerunner->thread = start_deaf_thread("forerunner", replay, forerunner);
	return forerunner;
}

void forerunner_stop(struct forerunner *forerunner)
{
	forerunner->stop = true;
	g_thread_join(forerunner->thread);
	g_free(forerunner);
}
