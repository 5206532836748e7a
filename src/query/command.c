#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "query/command.h"
#include "query/describe.h"
#include "query/filter.h"
#include "query/lookup.h"
#include "query/moves.h"
#include "query/parse.h"
#include "query/reports/profile.h"
#include "query/reports/reports.h"
#include "query/write.h"

static const struct command commands[] = {
	{ "goto", "N", N_("Go to an event by its number"), ARGUMENT_OTHER, NULL, move_goto, NULL },
	{ "first", "", N_("Go to the first event"), ARGUMENT_NONE, NULL, move_first, NULL },
	{ "last", "", N_("Go to the last event"), ARGUMENT_NONE, NULL, move_last, NULL },
	{ "peak", "", N_("Go to where the selected task's group was largest"), ARGUMENT_NONE, NULL,
	  move_peak, NULL },
	{ "at", "TIME",
	  N_("Go to a time: 616.445263, +20ms from the start, -1.5s from the end, or 50%"),
	  ARGUMENT_OTHER, NULL, move_at, NULL },
	{ "next", "[KIND]", N_("Go to the next event, or the next of a kind"), ARGUMENT_WORD,
	  step_words, move_next, NULL },
	{ "prev", "[KIND]", N_("Go to the previous event, or the previous of a kind"),
	  ARGUMENT_WORD, step_words, move_prev, NULL },
	{ "pid", "PID[/TID]|NAME", N_("Select a task"), ARGUMENT_TASK, NULL, move_pid, NULL },
	{ "parent", "",
	  N_("Go to the fork that the selected task came from, and select its parent"),
	  ARGUMENT_NONE, NULL, move_parent, NULL },
	{ "watch", "[ADDR]", N_("Follow an address with \"next watch\", or stop following"),
	  ARGUMENT_ADDRESS, NULL, move_watch, NULL },
	{ "filter", "[EXPR]",
	  N_("Narrow the events, as with \"kind=map pid=812 file=libc\", or stop narrowing"),
	  ARGUMENT_WORD, filter_fields, move_filter, NULL },
	{ "rules", "NAME", N_("Change the rules by which records change the model"), ARGUMENT_WORD,
	  rules_names, move_rules, NULL },

	{ "summary", "", N_("Describe the recording, and what it can and cannot tell"),
	  ARGUMENT_NONE, NULL, NULL, report_summary },
	{ "tasks", "", N_("List every task, with the names it has had"), ARGUMENT_NONE, NULL, NULL,
	  report_tasks },
	{ "events", "", N_("List the events that pass the filter, each with its effect"),
	  ARGUMENT_NONE, NULL, NULL, report_events },
	{ "maps", "[all|kernel]",
	  N_("List the selected task's maps at the cursor, every group's, or the kernel's"),
	  ARGUMENT_WORD, maps_words, NULL, report_maps },
	{ "who", "ADDR", N_("Explain an address: its owner, its origin and its symbol"),
	  ARGUMENT_ADDRESS, NULL, NULL, report_who },
	{ "history", "ADDR",
	  N_("List every owner that an address has had, here and in the task's ancestors"),
	  ARGUMENT_ADDRESS, NULL, NULL, report_history },
	{ "lineage", "", N_("Show the forks and execs behind the selected task"), ARGUMENT_NONE,
	  NULL, NULL, report_lineage },
	{ "splits", "[all|KIND]", N_("List the fixups: what each new map did to older ones"),
	  ARGUMENT_WORD, fixup_words, NULL, report_splits },
	{ "diff", "FROM [TO]|pid PID",
	  N_("Compare the selected task's maps at two moments, or with another task's"),
	  ARGUMENT_WORD, diff_words, NULL, report_diff },
	{ "compare", "RULES", N_("Show where other rules give other maps or owners"), ARGUMENT_WORD,
	  rules_names, NULL, report_compare },
	{ "files", "[TEXT]", N_("List the mapped files, and whether the copy on disk is the same"),
	  ARGUMENT_OTHER, NULL, NULL, report_files },
	{ "top", "[files|symbols|tasks|data]", N_("Add up the samples of each perf event"),
	  ARGUMENT_WORD, top_words, NULL, report_top },
	{ "samples", "",
	  N_("List the samples, with the owners of their instruction and data address"),
	  ARGUMENT_NONE, NULL, NULL, report_samples },
	{ "stack", "", N_("Show the owner and symbol of each frame of the sample at the cursor"),
	  ARGUMENT_NONE, NULL, NULL, report_stack },
	{ "findings", "", N_("List what makes answers wrong or doubtful, with causes and remedies"),
	  ARGUMENT_NONE, NULL, NULL, report_findings },
	{ "write", "FILE", N_("Save the events so far as a new perf.data"), ARGUMENT_PATH, NULL,
	  move_write, NULL },
	{ "write!", "FILE", N_("Save them even if FILE exists, which becomes FILE.old"),
	  ARGUMENT_PATH, NULL, move_write_over, NULL },
	{ "help", "[COMMAND]", N_("List the commands"), ARGUMENT_OTHER, NULL, NULL, report_help },
	{ NULL, NULL, NULL, ARGUMENT_NONE, NULL, NULL, NULL },
};

const struct command *command_table(void)
{
	return commands;
}

/* Without the prompt's colon, a closing semicolon, or a comment. "#812" is no comment. */
static char *clean_line(const char *line)
{
	char *tidy = parse_tidy(line);
	char *comment = *tidy == '#' ? tidy : strstr(tidy, " # ");

	if (comment)
		*comment = '\0';
	if (g_str_has_suffix(tidy, ";"))
		tidy[strlen(tidy) - 1] = '\0';
	if (*tidy == ':')
		*tidy = ' ';
	return g_strstrip(tidy);
}

bool command_is_blank(const char *line)
{
	g_autofree char *clean = clean_line(line);

	return !*clean;
}

const struct command *command_find(const char *line, GError **error)
{
	g_autofree char *name = clean_line(line);
	const char *names[G_N_ELEMENTS(commands)];

	name[strcspn(name, " ")] = '\0';
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		names[i] = commands[i].name;

	const int index = parse_word(name, names, NULL);
	const char *nearest = index < 0 ? parse_nearest(name, names) : NULL;

	if (index >= 0)
		return &commands[index];
	if (nearest)
		fail(error, ERROR_USAGE, _("there is no command \"%s\"; did you mean \"%s\"?"),
		     name, nearest);
	else
		fail(error, ERROR_USAGE, _("there is no command \"%s\"; \"help\" lists them"),
		     name);
	return NULL;
}

void command_expect(struct session *session, const char *line)
{
	const struct command *command = command_find(line, NULL);

	if (!command)
		return;

	g_autofree char *clean = clean_line(line);
	const int word = command->words ? parse_word(g_strchug(clean + strlen(command->name)),
						     command->words, NULL)
					: -1;

	if (command->report == report_who || command->report == report_findings)
		session_expect_rules(session, RULES_PERF);
	else if (command->words == rules_names && word >= 0)
		session_expect_rules(session, word);
	else if (command->report == report_events || command->report == report_samples ||
		 (command->report == report_top && word == PROFILE_SYMBOLS))
		session_expect_names(session);
}

bool command_run(struct session *session, const char *line, struct report **report, GError **error)
{
	*report = NULL;
	if (command_is_blank(line))
		return true;

	const struct command *command = command_find(line, error);

	if (!command)
		return false;

	g_autofree char *clean = clean_line(line);
	const char *arguments = g_strchug(clean + strlen(command->name));

	if (*arguments && command->argument == ARGUMENT_NONE)
		return fail(error, ERROR_USAGE,
			    _("\"%s\" takes no argument; choose a task or event first, with "
			      "\"pid\", \"goto\" or \"filter\""),
			    command->name);
	if (command->move)
		return command->move(session, arguments, error);
	*report = command->report(session, arguments, error);
	return *report;
}
