/*
 * Live capture: the kernel's records of a command, of running processes or of the whole system.
 *
 * A thread drains the kernel's rings and writes an ordinary pipe-layout perf.data, which the
 * ordinary reader takes. The stream ends when the capture does, for whatever reason.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
	CAPTURE_DEFAULT_FREQUENCY = 499,
};

/* Where a command's standard output and error go. */
enum command_streams {
	STREAMS_SHARED,    /* to ours, and it reads our standard input */
	STREAMS_TO_STDERR, /* the same, but all its output goes to our standard error */
	STREAMS_KEPT,      /* to capture_command_output(); it has no input and no terminal */
};

/* All zeros are the defaults. One of the first three says what to capture. */
struct capture_options {
	char **command; /* ends in NULL; with either of the next two, it only says for how long */
	GArray *pids;   /* of int32_t */
	bool system_wide;
	const char *save_path;
	uint64_t duration_ns;         /* 0: no limit */
	unsigned proc_map_timeout_ms; /* 0: never give up */
	unsigned frequency;           /* samples a second on each CPU; 0: the default */
	bool no_tracepoints;
	enum command_streams streams;
};

static inline bool capture_is_asked_for(const struct capture_options *options)
{
	return options->command || options->pids || options->system_wide;
}

enum capture_phase {
	CAPTURE_RUNNING,
	CAPTURE_TARGET_ENDED, /* the command, or every process that was attached to */
	CAPTURE_TIME_UP,
	CAPTURE_STOPPED, /* by capture_stop() */
	CAPTURE_FAILED,  /* what came before is kept; its warnings or the reader's say why */
};

struct capture_state {
	enum capture_phase phase;
	bool sees_unmaps;
	bool saving;         /* there is a save_path */
	bool file_displaced; /* at the end, that path led to another file or none */
	int32_t command_pid; /* 0 if there is no command */
	bool command_ended;
	int command_status;    /* as from waitpid(), once it has ended */
	uint64_t lost;         /* records that the kernel had no room for */
	uint64_t output_bytes; /* that the command has printed, under STREAMS_KEPT */
};

struct capture;

/*
 * Opens the events, starts the command and returns; /proc is read on the capture's own thread.
 * @options must outlive the capture. NULL if the kernel refuses, a process is not there or the
 * command cannot be run: then nothing is left running and no file has been touched.
 */
struct capture *capture_start(const struct capture_options *options, GError **error);

/* The stream, for recording_open_stream(). Call it once; the caller closes the descriptor. */
int capture_take_stream(struct capture *capture);

/* What is captured, escaped, as the recording's name: "make -j2", "pid 812". */
const char *capture_name(const struct capture *capture);

struct capture_state capture_state(struct capture *capture);

/* Polls readable once the state has changed, until the next capture_state(). */
int capture_wakeup_fd(const struct capture *capture);

/* The state as a translated phrase, such as "the command exited with status 2". Free it. */
char *capture_describe(const struct capture_state *state);

/* Warning number @index, from 0, translated and escaped; NULL if there are fewer. Borrowed. */
const char *capture_warning(struct capture *capture, unsigned index);

/* A copy of the last megabyte or so that the command printed: raw bytes, from a line's start. */
GBytes *capture_command_output(struct capture *capture);

/* Asks the capture to end, and does not wait. The command runs on. Safe in a signal handler. */
void capture_stop(struct capture *capture);

/* Stops, and ends the command if it still runs. Processes that were attached to are left alone. */
void capture_free(struct capture *capture);
