#include "config.h"

#include <argp.h>
#include <langinfo.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "query/lookup.h"
#include "query/parse.h"
#include "ui/message.h"
#include "ui/options.h"

enum {
	OPTION_JSON = 256,
	OPTION_RULES,
	OPTION_DEMO,
	OPTION_DURATION,
	OPTION_NO_TRACEPOINTS,
	OPTION_PROC_MAP_TIMEOUT,
	OPTION_SYMFS,
	OPTION_DEBUGINFOD,
	OPTION_PERF_MAP,
};

const char *argp_program_version = PACKAGE_STRING;

static const struct argp_option option_table[] = {
	{ NULL, 0, NULL, 0, N_("Asking:"), 1 },
	{ "command", 'c', N_("COMMAND"), 0,
	  N_("Run a command; can be repeated. \"-c help\" lists the commands"), 0 },
	{ "script", 'x', N_("FILE"), 0, N_("Run the commands in FILE, one a line"), 0 },
	{ "batch", 'b', NULL, 0,
	  N_("Print and exit, as when the output is no terminal; with no command, print the "
	     "summary"),
	  0 },
	{ "json", OPTION_JSON, NULL, 0, N_("Print JSON Lines; implies --batch"), 0 },
	{ "rules", OPTION_RULES, "NAME", 0,
	  N_("Replay under these rules: kernel (the default), perf, perf-2015 or perf-2010"), 0 },
	{ "demo", OPTION_DEMO, NULL, 0,
	  N_("Open a built-in recording, which needs no perf and no privileges"), 0 },

	{ NULL, 0, NULL, 0, N_("Watching live:"), 2 },
	{ "pid", 'p', "PID[,PID...]", 0, N_("Attach to running processes"), 0 },
	{ "all", 'a', NULL, 0, N_("Watch the whole system"), 0 },
	{ "output", 'o', N_("FILE"), 0, N_("Save the events as a perf.data"), 0 },
	{ "duration", OPTION_DURATION, N_("SECONDS"), 0, N_("Stop capturing after this long"), 0 },
	{ "frequency", 'F', "HZ", 0, N_("Take this many samples a second on each CPU"), 0 },
	{ "no-tracepoints", OPTION_NO_TRACEPOINTS, NULL, 0,
	  N_("Do not trace system calls: cheaper for the machine, but unmaps go unseen"), 0 },
	{ "proc-map-timeout", OPTION_PROC_MAP_TIMEOUT, "MS", 0,
	  N_("Give up on one process's /proc maps after this long; by default, never"), 0 },

	{ NULL, 0, NULL, 0, N_("Finding symbols:"), 3 },
	{ "symfs", OPTION_SYMFS, N_("DIR"), 0, N_("Look for the recorded files under DIR"), 0 },
	{ "debuginfod", OPTION_DEBUGINFOD, NULL, 0,
	  N_("Ask the servers in DEBUGINFOD_URLS; without this there is no network access"), 0 },
	{ "perf-map", OPTION_PERF_MAP, N_("PID=FILE"), 0,
	  N_("Name a process's JIT code from FILE, not from /tmp/perf-PID.map"), 0 },
	{ 0 },
};

/* argp looks for its own words in our catalogue, and not in the C library's. */
G_GNUC_UNUSED static const char *const argp_words[] = {
	N_("Usage:"),
	N_("  or: "),
	N_(" [OPTION...]"),
	N_("Give this help list"),
	N_("Give a short usage message"),
	N_("Print program version"),
	/* NOLINTNEXTLINE(bugprone-suspicious-missing-comma) */
	N_("Mandatory or optional arguments to long options are also mandatory or optional for any "
	   "corresponding short options."),
	N_("Try `%s --help' or `%s --usage' for more information.\n"),
};

static bool parse_positive(const char *text, unsigned *out, GError **error)
{
	uint64_t number;

	if (!parse_count(text, &number) || !number || number > INT32_MAX)
		return fail(error, ERROR_USAGE, _("\"%s\" is no whole number above 0"), text);
	*out = (unsigned)number;
	return true;
}

/* As from pgrep or pidof too. */
static bool parse_pids(const char *text, struct capture_options *capture, GError **error)
{
	g_auto(GStrv) words = g_strsplit_set(text, ", \n", -1);

	if (!capture->pids)
		capture->pids = g_array_new(FALSE, FALSE, sizeof(int32_t));
	for (char **word = words; *word; word++) {
		unsigned pid = 0;

		if (**word && !parse_positive(*word, &pid, error))
			return false;
		if (pid)
			g_array_append_val(capture->pids, pid);
	}
	return capture->pids->len || fail(error, ERROR_USAGE, _("-p needs a process id"));
}

static bool parse_duration(const char *text, uint64_t *out, GError **error)
{
	struct typed_time time;

	if (!parse_time(text, &time, NULL) || time.base != TIME_ABSOLUTE || !time.amount)
		return fail(error, ERROR_USAGE,
			    _("\"%s\" is no duration, such as 10, 0.5 or 200ms"), text);
	*out = time.amount;
	return true;
}

static bool check_sources(const struct options *options, GError **error)
{
	const struct capture_options *capture = &options->capture;
	const bool is_live = capture_is_asked_for(capture);
	const bool is_piped =
		options->files->len == 1 && g_str_equal(options->files->pdata[0], "-");

	if (is_live + options->demo + (options->files->len > 0) > 1)
		return fail(error, ERROR_USAGE,
			    _("give only one of: recordings, --demo, or something to watch live; a "
			      "command to run goes after \"--\""));
	if (capture->pids && capture->system_wide)
		return fail(error, ERROR_USAGE, _("-p and -a exclude each other"));
	if (!is_live && !is_piped && (capture->save_path || capture->duration_ns))
		return fail(
			error, ERROR_USAGE,
			_("-o and --duration go with -p, -a, \"-- COMMAND\" or \"-\"; to save any "
			  "other recording, use the command \"write FILE\""));
	if (!is_live &&
	    (capture->frequency || capture->no_tracepoints || capture->proc_map_timeout_ms))
		return fail(error, ERROR_USAGE,
			    _("-F, --no-tracepoints and --proc-map-timeout go with -p, -a or \"-- "
			      "COMMAND\""));
	return true;
}

static void take_operand(struct options *options, char *operand, struct argp_state *state)
{
	if (state->quoted && state->next > state->quoted) {
		options->capture.command = &state->argv[state->next - 1];
		state->next = state->argc;
	} else {
		g_ptr_array_add(options->files, operand);
	}
}

static error_t take_option(int key, char *text, struct argp_state *state)
{
	struct options *options = state->input;
	struct capture_options *capture = &options->capture;
	g_autoptr(GError) error = NULL;

	switch (key) {
	case 'c':
		script_add_text(&options->script, text);
		break;
	case 'x':
		script_add_file(&options->script, text, &error);
		break;
	case OPTION_JSON:
		options->json = true;
		G_GNUC_FALLTHROUGH;
	case 'b':
		options->batch = true;
		break;
	case OPTION_RULES:
		lookup_rules(text, &options->rules, &error);
		break;
	case OPTION_DEMO:
		options->demo = true;
		break;
	case 'p':
		parse_pids(text, capture, &error);
		break;
	case 'a':
		capture->system_wide = true;
		break;
	case 'o':
		capture->save_path = text;
		break;
	case OPTION_DURATION:
		parse_duration(text, &capture->duration_ns, &error);
		break;
	case 'F':
		parse_positive(text, &capture->frequency, &error);
		break;
	case OPTION_NO_TRACEPOINTS:
		capture->no_tracepoints = true;
		break;
	case OPTION_PROC_MAP_TIMEOUT:
		parse_positive(text, &capture->proc_map_timeout_ms, &error);
		break;
	case OPTION_SYMFS:
		options->symbols.symfs = text;
		if (!g_file_test(text, G_FILE_TEST_IS_DIR))
			fail(&error, ERROR_USAGE, _("--symfs: %s is no folder"), text);
		break;
	case OPTION_DEBUGINFOD:
		options->symbols.debuginfod = true;
		break;
	case OPTION_PERF_MAP:
		if (symbols_check_perf_map_option(text, &error))
			g_ptr_array_add(options->symbols.perf_maps, text);
		break;
	case ARGP_KEY_ARG:
		take_operand(options, text, state);
		break;
	case ARGP_KEY_END:
		if (state->quoted && !capture->command)
			fail(&error, ERROR_USAGE, _("a command to run must follow \"--\""));
		else
			check_sources(options, &error);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	if (error)
		exit(message_fail(error));
	return 0;
}

/* argp prints translations as it gets them, so it needs them in the locale's character set. */
static void translate_for_argp(bool for_argp)
{
	bind_textdomain_codeset(PACKAGE, for_argp ? nl_langinfo(CODESET) : "UTF-8");
}

static error_t take_option_in_utf8(int key, char *text, struct argp_state *state)
{
	translate_for_argp(false);

	const error_t result = take_option(key, text, state);

	translate_for_argp(true);
	return result;
}

void options_parse(struct options *options, int argc, char **argv)
{
	translate_for_argp(true);

	g_autofree char *doc = g_strconcat(
		_("Explore the threads and memory maps of a perf recording or of live processes: "
		  "step through the events, and ask who owns an address."),
		"\v",
		_("FILE is perf.data by default, and - is standard input. Several files are read "
		  "as one "
		  "sequence. The exit status is 0 for an answer, 1 for input that cannot be read, "
		  "and 2 "
		  "for bad usage or a bad command."),
		NULL);
	const struct argp parser = {
		.options = option_table,
		.parser = take_option_in_utf8,
		.args_doc = N_("[FILE...]\n-- COMMAND...\n-p PID[,PID...]\n-a\n--demo"),
		.doc = doc,
		.argp_domain = PACKAGE,
	};

	*options = (struct options){ .files = g_ptr_array_new(),
				     .symbols.perf_maps = g_ptr_array_new() };
	script_init(&options->script);
	argp_err_exit_status = EXIT_BAD_USAGE;
	argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, options);
	translate_for_argp(false);

	options->batch |= !isatty(STDOUT_FILENO);
	if (!options->batch)
		options->capture.streams = STREAMS_KEPT;
	else if (options->json)
		options->capture.streams = STREAMS_TO_STDERR;
}

void options_clear(struct options *options)
{
	g_ptr_array_unref(options->files);
	g_ptr_array_unref(options->symbols.perf_maps);
	g_clear_pointer(&options->capture.pids, g_array_unref);
	script_clear(&options->script);
}
