/* The one table of what the user can do: for keys, the prompt, completion, help and the key row. */
#pragma once

#include "query/command.h"
#include "ui/browser/state.h"

/* One use of a command of the browser's own. */
struct request {
	struct browser *browser;
	struct view *view;     /* that the keys act on */
	const char *arguments; /* trimmed */
	GError **error;
};

enum asking {
	ASK_LINE,
	ASK_ADDRESS, /* an empty line stands for the address at hand */
	ASK_KEY,
};

/* A heading has nothing but its help. */
struct action {
	int keys[4];
	const char *command;  /* what the keys run; the answer to @question is added to it */
	const char *help;     /* to be translated; NULL for the counterpart of the action before */
	const char *question; /* to be translated, or NULL */
	enum asking asking;
	/* On the first action whose command starts with a word that only the browser knows. */
	bool (*run)(const struct request *request);
	enum argument argument;
};

/* Ends in an entry with no command and no help. */
const struct action *action_table(void);

static inline bool action_is_end(const struct action *action)
{
	return !action->command && !action->help;
}

/* Each gives NULL if there is none. */
const struct action *action_for_key(int code);
const struct action *action_for_command(const char *command);

/* The action that runs the first word of @line. */
const struct action *action_for_line(const char *line);

/* Every command's name, the query language's first. */
GPtrArray *action_command_names(void);

/* Appends the key's name, such as "PgDn" or "Ctrl-L". */
void key_append_name(GString *out, int code);

/* Appends the name of the action's first key that this locale can show. */
void action_append_key(GString *out, const struct action *action);
