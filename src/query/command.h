/* The command language of -c, -x, the browser's prompt and its keys. */
#pragma once

#include "query/report.h"
#include "query/session.h"

/* What a command takes, for completion. */
enum argument {
	ARGUMENT_NONE,
	ARGUMENT_OTHER,
	ARGUMENT_WORD, /* one of the command's `words` */
	ARGUMENT_TASK,
	ARGUMENT_ADDRESS, /* also a symbol or a file */
	ARGUMENT_PATH,
};

struct command {
	const char *name;
	const char *usage; /* its arguments, such as "[KIND]" */
	const char *help;  /* to be translated */
	enum argument argument;
	const char *const *words; /* keywords that it takes, ending in NULL; or NULL */
	/* Exactly one is set. @arguments is trimmed, and "" if there are none. */
	bool (*move)(struct session *session, const char *arguments, GError **error);
	struct report *(*report)(struct session *session, const char *arguments, GError **error);
};

/* Ends in an entry with no name. */
const struct command *command_table(void);

/* The command that @line starts with. On failure the error offers the nearest one. */
const struct command *command_find(const char *line, GError **error);

/* Runs one line. A report is left in @report, for the caller to free; a move leaves NULL. */
bool command_run(struct session *session, const char *line, struct report **report, GError **error);

/* Tells a session that has yet to load what @line will need. */
void command_expect(struct session *session, const char *line);

/* Whether @line is empty or a comment, and runs nothing. */
bool command_is_blank(const char *line);
