#include "config.h"

#include <inttypes.h>
#include <readline/tilde.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/i18n.h"
#include "query/lookup.h"
#include "query/parse.h"
#include "ui/browser/execute.h"
#include "ui/browser/prompt.h"
#include "ui/browser/views.h"
#include "ui/browser/words.h"

enum {
	LOAD_POLL_US = 20000,
};

static bool is_named(const struct command *command, const char *name)
{
	return !strcmp(command->name, name);
}

/* What follows the first word, trimmed. No shell has seen it, so "~" is expanded here. */
static char *arguments_of(const char *line, enum argument argument)
{
	g_autofree char *copy = g_strstrip(g_strdup(line));
	const char *rest = g_strchug(copy + strcspn(copy, " \t"));

	return argument == ARGUMENT_PATH && *rest == '~' ? tilde_expand(rest) : g_strdup(rest);
}

bool open_view(struct browser *browser, struct view *view, bool of_task, GError **error)
{
	struct session *session = browser->session;
	const struct spot left = spot_here(session);

	if (of_task)
		session_move(session, (struct place){ left.place.cursor, session_task(session) });
	if (!view_update(view, error)) {
		session_move(session, left.place);
		view_free(view);
		return false;
	}
	trail_visit(browser, view, left);
	return true;
}

static bool open_report(struct browser *browser, const struct command *command,
			const char *arguments, GError **error)
{
	g_autofree char *line = g_strstrip(g_strjoin(" ", command->name, arguments, NULL));
	struct view *view = report_view_new(browser, command, line);
	const bool of_address = command->argument == ARGUMENT_ADDRESS;
	/* With no task held, `stack` follows the samples and `compare` looks at every process. */
	const bool of_task =
		of_address || (view->depends & ON_PLACE && !is_named(command, "stack") &&
			       !is_named(command, "compare"));

	if (!open_view(browser, view, of_task, error))
		return false;
	if (of_address)
		lookup_address(browser->session, arguments, &browser->asked_address, NULL);
	return true;
}

void jump_to(struct browser *browser, struct place place)
{
	trail_visit(browser, NULL, spot_here(browser->session));
	session_move(browser->session, place);
}

bool ask_who(struct browser *browser, uint64_t address, GError **error)
{
	g_autofree char *line = g_strdup_printf("who 0x%" PRIx64, address);

	return execute(browser, line, error);
}

bool follow_link(struct browser *browser, struct link link, GError **error)
{
	struct session *session = browser->session;

	if (link.event) {
		/* The selection follows the events unless that would show another task. */
		const task_id own = model_event_phase(session_model(session), link.event)->task;

		jump_to(browser, (struct place){ link.event, link.task == own ? 0 : link.task });
		if (link.address || link.piece.map)
			maps_pane_show(browser->overview.panes[PANE_MAPS],
				       link.address ?: link.piece.start);
	} else if (link.task) {
		jump_to(browser, session_place(session));
		lookup_select(session, link.task);
	} else if (link.address || link.piece.map) {
		return ask_who(browser, link.address ?: link.piece.start, error);
	} else {
		return fail(error, ERROR_USAGE, _("this row names nothing to go to"));
	}
	return true;
}

static bool offer_choice(struct browser *browser, const char *text, GError **error)
{
	g_autoptr(GArray) tasks = lookup_tasks(browser->session, text, NULL);

	return !tasks || tasks->len < 2 ||
	       open_view(browser, choice_view_new(browser, text), false, error);
}

static void tell_of_move(struct browser *browser, const struct command *command,
			 const char *arguments)
{
	const event_id events = model_totals(session_model(browser->session))->events;
	g_autofree char *remark = session_take_remark(browser->session);
	uint64_t address;

	if (remark)
		browser_say(browser, ROLE_PLAIN, "%s", remark);
	if (g_str_has_prefix(command->name, "write")) {
		browser->live.saved = events;
		browser_say(browser, ROLE_PLAIN,
			    ngettext("Wrote %s event to %s.", "Wrote %s events to %s.", events),
			    text_count(events).text, arguments);
	} else if (is_named(command, "watch") && session_watch(browser->session, &address)) {
		browser_say(browser, ROLE_PLAIN,
			    _("Watching %s: w and W go to its next and previous change."),
			    arguments);
	}
}

static bool run_move(struct browser *browser, const struct command *command, const char *arguments,
		     GError **error)
{
	const struct spot left = spot_here(browser->session);
	const struct view *view = browser->trail.view;
	const bool is_step = is_named(command, "next") || is_named(command, "prev");

	g_autofree char *line = g_strjoin(" ", command->name, arguments, NULL);
	struct report *none;

	if (!command_run(browser->session, line, &none, error))
		return false;
	tell_of_move(browser, command, arguments);
	if (browser->player.mode == PLAYER_OPENING)
		browser->player.mode = PLAYER_STILL;
	if (is_named(command, "last"))
		player_start(&browser->player, browser->session, PLAYER_FOLLOWING);

	const struct spot here = spot_here(browser->session);
	const bool moved = here.place.cursor != left.place.cursor ||
			   (here.rules == left.rules && here.place.task != left.place.task);
	const bool stays = is_step && (view ? view->depends & ON_PLACE : !*arguments);

	if ((moved || command->argument == ARGUMENT_TASK) && !stays)
		trail_visit(browser, NULL, left);
	return command->argument != ARGUMENT_TASK || offer_choice(browser, arguments, error);
}

/* False if cancelled. */
static bool finish_loading(struct browser *browser, GError **error)
{
	const struct recording *recording = session_recording(browser->session);

	while (!browser->loaded) {
		const struct recording_source *source = recording_source(recording);

		if (!progress_report(session_progress(browser->session), _("Loading"),
				     source->bytes_read, source->bytes_total, error))
			return false;
		if (!browser_advance(browser) && !browser->loaded)
			terminal_wait((const int[]){ recording_wakeup_fd(recording), -1 },
				      LOAD_POLL_US);
	}
	return true;
}

/* A move that fails while a file is loading may be meant for the part that is still to come. */
static bool run_move_patiently(struct browser *browser, const struct command *command,
			       const char *arguments, GError **error)
{
	g_autoptr(GError) failure = NULL;

	if (run_move(browser, command, arguments, &failure))
		return true;
	if (browser->loaded || browser_is_live(browser) || failure->code != ERROR_USAGE ||
	    is_named(command, "prev") || is_named(command, "parent")) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return false;
	}
	return finish_loading(browser, error) && run_move(browser, command, arguments, error);
}

/* Like command_find(), but a slip may also be for one of the browser's own commands. */
static const struct command *find_command(const char *line, GError **error)
{
	g_autoptr(GPtrArray) names = action_command_names();
	g_autofree char *word = g_strndup(line, strcspn(line, " "));

	g_ptr_array_add(names, NULL);

	const char *nearest = parse_nearest(word, (const char *const *)names->pdata);

	if (command_find(line, NULL) || !nearest)
		return command_find(line, error);
	fail(error, ERROR_USAGE, _("there is no command \"%s\"; did you mean \"%s\"?"), word,
	     nearest);
	return NULL;
}

bool execute(struct browser *browser, const char *typed, GError **error)
{
	const char *line = typed + strspn(typed, " \t:");

	if (command_is_blank(line))
		return true;

	const struct action *action = action_for_line(line);
	const struct command *command = action ? NULL : find_command(line, error);

	if (!action && !command)
		return false;

	g_autofree char *arguments =
		arguments_of(line, action ? action->argument : command->argument);

	if (action)
		return action->run(
			&(struct request){ browser, browser_view(browser), arguments, error });
	if (command->report)
		return open_report(browser, command, arguments, error);
	return run_move_patiently(browser, command, arguments, error);
}

bool execute_and_tell(struct browser *browser, const char *line)
{
	g_autoptr(GError) error = NULL;

	if (execute(browser, line, &error))
		return true;
	browser_say(browser, error->code == ERROR_CANCELLED ? ROLE_PLAIN : ROLE_WARNING, "%s",
		    error->message);
	return false;
}

/* 0 if there is none. */
static uint64_t address_at_hand(struct browser *browser)
{
	struct view *view = browser_view(browser);
	const struct row *row = view_selected_row(view);
	uint64_t address = row ? row->link.address ?: row->link.piece.start : 0;

	if (!address && !browser->trail.view)
		event_address(view_model(view), view_cursor(view), &address);
	return address ?: browser->asked_address;
}

void execute_action(struct browser *browser, const struct action *action)
{
	uint64_t address = 0;
	g_autofree char *fallback = NULL;

	if (!action->question) {
		execute_and_tell(browser, action->command);
		return;
	}
	if (action->asking == ASK_KEY) {
		browser_say(browser, ROLE_STRONG, "%s", _(action->question));
		browser->awaiting = action->command;
		return;
	}
	if (action->asking == ASK_ADDRESS && (address = address_at_hand(browser)))
		fallback = g_strdup_printf("%" PRIx64, address);
	prompt_open(browser, *action->question ? _(action->question) : NULL, action->command,
		    fallback);
}
