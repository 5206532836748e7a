/*
 * Events carry no date unless perf record had -k. Two things each give the latest date that an
 * event can have: the recording was saved after its last event, and the events' clock has run since
 * the machine last booted. The first is close unless the file was copied; the second is exact
 * unless the machine has rebooted or slept.
 */
#include "config.h"

#include <string.h>
#include <sys/utsname.h>

#include "symbols/disk.h"
#include "symbols/probe.h"
#include "symbols/scene.h"

enum {
	FILE_CLOCK_TICK = 10 * 1000 * 1000, /* file dates lag by up to this many nanoseconds */
	DRIFT_DIVISOR = 2000,               /* NTP slews a clock by at most 500 parts a million */
};

void scene_init(struct scene *scene)
{
	*scene = (struct scene){ .probe = probe_new() };
}

void scene_clear(struct scene *scene)
{
	probe_free(scene->probe);
}

enum place_made scene_place(const struct scene *scene)
{
	const char *hostname = recording_info(scene->recording)->hostname;

	if (!hostname)
		return MADE_SOMEWHERE;
	return strcmp(hostname, g_get_host_name()) ? MADE_ELSEWHERE : MADE_HERE;
}

/* Keeps a stranger's numbers small enough that sums of three cannot overflow. */
static int64_t bounded(uint64_t nanoseconds)
{
	return (int64_t)MIN(nanoseconds, INT64_MAX / 3);
}

static int64_t date_of(struct timespec time)
{
	return bounded((uint64_t)MAX(time.tv_sec, 0) * NANOSECONDS + (uint64_t)time.tv_nsec);
}

static int64_t read_clock(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return date_of(now);
}

static int64_t boot_date(void)
{
	return read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME);
}

static int64_t saved_date(const struct scene *scene)
{
	const struct timespec saved = recording_source(scene->recording)->saved;

	if (!saved.tv_sec)
		return read_clock(CLOCK_REALTIME);
	/* Archives drop the fraction of a second. */
	return date_of(saved) + (saved.tv_nsec ? FILE_CLOCK_TICK : NANOSECONDS);
}

bool scene_is_this_boot(const struct scene *scene)
{
	struct utsname running;

	return scene_place(scene) == MADE_HERE && !uname(&running) &&
	       !g_strcmp0(recording_info(scene->recording)->kernel_release, running.release) &&
	       saved_date(scene) > boot_date();
}

static void calibrate(struct scene *scene)
{
	const struct perf_event_attr *attr = &recording_attr(scene->recording, 0)->raw;
	const struct recording_source *source = recording_source(scene->recording);
	struct disk_status status;
	uint64_t now;

	/* perf's own clock starts a little before the monotonic one, which thus errs late. */
	if (attr->use_clockid || !probe_clock(scene->probe, &now))
		now = (uint64_t)read_clock(attr->use_clockid ? attr->clockid : CLOCK_MONOTONIC);
	scene->clock_start = read_clock(CLOCK_REALTIME) - bounded(now);
	if (source->saved.tv_sec && disk_stat(source->name, &status))
		scene->file_born = bounded((uint64_t)MAX(status.born, 0));
	scene->is_calibrated = true;
}

static int64_t first_time(const struct recording *recording)
{
	const event_id first = recording_first_timed(recording);

	return first ? bounded(recording_clock(recording, first)) : 0;
}

static int64_t date_by_running_clock(struct scene *scene, int64_t time, int64_t latest)
{
	if (!scene->is_calibrated)
		calibrate(scene);
	if (!time)
		return scene->file_born ? MIN(scene->file_born, latest) : latest;

	const int64_t date = scene->clock_start + time;
	const int64_t earliest = scene->file_born + (time - first_time(scene->recording));
	const int64_t drift = MAX(read_clock(CLOCK_REALTIME) - date, 0) / DRIFT_DIVISOR;

	/* The file is older than its first event, which limits how far the clocks have drifted. */
	if (scene->file_born && date < earliest && earliest <= latest)
		return MIN(earliest, date + drift);
	return MIN(date, latest);
}

bool scene_is_after(struct scene *scene, int64_t date, event_id event)
{
	const struct recording *recording = scene->recording;
	const struct recording_info *info = recording_info(recording);
	const int64_t time = MAX(bounded(recording_clock(recording, event)), first_time(recording));
	const int64_t last = bounded(recording_clock(recording, recording_count(recording)));
	const int64_t latest = saved_date(scene) - MAX(last - time, 0);

	if (info->wall_clock_ns && time)
		return date > bounded(info->wall_clock_ns) + (time - bounded(info->event_clock_ns));
	if (date > latest)
		return true;
	/* Most files are older than the boot, which settles it without asking the kernel. */
	return date > boot_date() && date > date_by_running_clock(scene, time, latest);
}
