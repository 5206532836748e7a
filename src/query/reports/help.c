#include "config.h"

#include <json.h>

#include "base/i18n.h"
#include "query/command.h"
#include "query/reports/reports.h"

enum {
	COMMAND,
	ARGUMENTS,
	KIND,
	WORDS,
	DESCRIPTION
};

static const struct column columns[] = {
	[COMMAND] = { "command", N_("COMMAND") },
	[ARGUMENTS] = { "arguments", N_("ARGUMENTS") },
	[KIND] = { "kind", NULL },
	[WORDS] = { "words", NULL },
	[DESCRIPTION] = { "description", N_("WHAT IT DOES") },
};

struct help {
	struct report report;
	const struct command *first;
};

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct command *command = ((struct help *)report)->first + index;

	row->cells[COMMAND] = cell_text(command->name);
	row->cells[ARGUMENTS] = cell_text(command->usage);
	row->cells[KIND] = cell_text(command->move ? "move" : "report");
	row->cells[DESCRIPTION] = cell_text(_(command->help));
	row->cells[WORDS] = cell_json(json_object_new_array());
	for (const char *const *word = command->words; word && *word; word++)
		json_object_array_add(row->cells[WORDS].json, json_text(*word));
}

static const struct report_type type = { REPORT_COLUMNS(columns), .wraps_last = true,
					 .fill = fill };

struct report *report_help(struct session *session G_GNUC_UNUSED, const char *arguments,
			   GError **error)
{
	const struct command *first = *arguments ? command_find(arguments, error) : command_table();

	if (!first)
		return NULL;

	struct help *help = report_new(&type, sizeof *help);

	help->first = first;
	help->report.title = g_strdup(_("Commands"));
	do
		help->report.row_count++;
	while (!*arguments && first[help->report.row_count].name);

	if (*arguments && first->words) {
		g_autofree char *words = g_strjoinv(", ", (char **)first->words);

		help->report.note = g_strdup_printf(_("It takes these words: %s"), words);
	}
	return &help->report;
}
