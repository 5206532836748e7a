/* Lists in which Enter runs the row's command: the help, and the choice of rules. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "query/reports/reports.h"
#include "ui/browser/execute.h"
#include "ui/browser/prompt.h"
#include "ui/browser/views.h"

enum {
	COLUMN_KEYS,
	COLUMN_COMMAND,
	COLUMN_HELP,
};

static const struct column columns[] = {
	[COLUMN_KEYS] = { "keys", "" },
	[COLUMN_COMMAND] = { "command", "" },
	[COLUMN_HELP] = { "help", "" },
};

/* A heading has nothing but its help. */
struct entry {
	const char *keys;
	const char *usage;
	const char *help;
	const struct action *action; /* that Enter does; or else */
	const char *line;            /* that it runs; or else */
	const char *command;         /* whose arguments it asks for */
};

struct menu {
	struct report report;
	GArray *entries;
	GStringChunk *strings;
};

static const char *const legend[][2] = {
	{ "▲ ! · ×", N_("on the timeline: the cursor, a warning, a note, lost records") },
	{ "├  ├· ├╌", N_("among the tasks: a fork, a thread, a synthesized fork") },
	{ "━ ─ ◆ ◂", N_("a life: of a process, of a thread, an exec, older than the recording") },
	{ "g7 +12", N_("a task's map group; how many tasks are folded under it") },
	{ "+ - < >", N_("among the maps: added, taken away, kept below, kept above") },
	{ "• ●", N_("in the chart: a few samples, many") },
};

static void fill(struct report *report, size_t index, struct row *row)
{
	const struct entry *entry =
		&g_array_index(((struct menu *)report)->entries, struct entry, index);
	const char *texts[] = { entry->keys, entry->usage, entry->help };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		row->cells[i] = cell_text(texts[i]);
}

static void release_menu(struct report *report)
{
	struct menu *menu = (struct menu *)report;

	g_array_unref(menu->entries);
	g_string_chunk_free(menu->strings);
}

static struct menu *menu_new(const char *title)
{
	static const struct report_type type = { REPORT_COLUMNS(columns), .wraps_last = true,
						 .fill = fill, .clear = release_menu };
	struct menu *menu = report_new(&type, sizeof(*menu));

	menu->entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
	menu->strings = g_string_chunk_new(1024);
	menu->report.title = g_strdup(title);
	return menu;
}

static void add(struct menu *menu, struct entry entry)
{
	if (entry.keys)
		entry.keys = g_string_chunk_insert(menu->strings, entry.keys);
	if (entry.usage)
		entry.usage = g_string_chunk_insert(menu->strings, entry.usage);
	g_array_append_val(menu->entries, entry);
	menu->report.row_count++;
}

static void add_heading(struct menu *menu, const char *text)
{
	add(menu, (struct entry){ .keys = text });
}

static void add_action(struct menu *menu, const struct action *action)
{
	g_autoptr(GString) keys = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(action->keys); i++) {
		for (const struct action *at = action; at == action || (at->command && !at->help);
		     at++) {
			if (at->keys[i]) {
				g_string_append(keys, keys->len ? " " : "");
				key_append_name(keys, at->keys[i]);
			}
		}
	}
	add(menu, (struct entry){ keys->str, action->command, _(action->help), .action = action });
}

static struct report *load_help(struct view *view G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	struct menu *menu = menu_new(_("Help · keys, and the commands that they run"));

	for (const struct action *action = action_table(); !action_is_end(action); action++) {
		if (!action->command)
			add_heading(menu, _(action->help));
		else if (action->help)
			add_action(menu, action);
	}
	add_heading(menu, _("Signs"));
	for (size_t i = 0; i < G_N_ELEMENTS(legend); i++)
		add(menu, (struct entry){ legend[i][0], .help = _(legend[i][1]) });
	add_heading(menu, _("Commands"));
	for (const struct command *command = command_table(); command->name; command++) {
		g_autofree char *help = g_strjoin(*command->usage ? ": " : "", command->usage,
						  _(command->help), NULL);

		add(menu,
		    (struct entry){ "", command->name, g_string_chunk_insert(menu->strings, help),
				    .command = command->name });
	}
	return &menu->report;
}

static struct report *load_rules(struct view *view, GError **error G_GNUC_UNUSED)
{
	struct menu *menu = menu_new(_("Rules · choose how records change the model"));

	for (enum rules_id id = 0; id < RULES_COUNT; id++) {
		const struct rules *rules = rules_get(id);
		g_autofree char *line = g_strconcat("rules ", rules_names[id], NULL);

		add(menu, (struct entry){ id == model_rules(view_model(view)) ? _("in force") : "",
					  rules_names[id], _(rules->description),
					  .line = g_string_chunk_insert(menu->strings, line) });
	}
	return &menu->report;
}

static bool enter(struct view *view, const struct row *row G_GNUC_UNUSED, GError **error)
{
	struct browser *browser = view->browser;
	const struct entry entry =
		g_array_index(((struct menu *)view->listing.report)->entries, struct entry,
			      listing_index(&view->listing, view->listing.selected));
	g_autofree char *line = g_strdup(entry.line);

	if (!entry.action && !line && !entry.command)
		return true;
	/* The command is meant for what lies under the menu. */
	trail_close(browser);
	browser_catch_up(browser);
	if (entry.action)
		execute_action(browser, entry.action);
	else if (entry.command)
		prompt_open(browser, entry.command, entry.command, NULL);
	return !line || execute(browser, line, error);
}

static attr_t restyle(const struct row *row, unsigned column, attr_t style)
{
	if (row->cells[COLUMN_HELP].type == CELL_NULL)
		return theme(ROLE_STRONG) | A_UNDERLINE;
	if (column == COLUMN_KEYS)
		return theme(ROLE_ACCENT);
	return column == COLUMN_COMMAND && *row->cells[COLUMN_KEYS].text ? theme(ROLE_FAINT)
									 : style;
}

static struct view *menu_view_new(struct browser *browser, const struct view_type *type)
{
	struct view *view = view_new(browser, type, sizeof(*view), NULL);

	view->grid.restyle = restyle;
	return view;
}

static const struct hint hints[] = {
	{ "open", .label = N_("do it") },
	{ "scroll page-down", .label = N_("more") },
	{ "search", .label = N_("search") },
	{ "narrow", .label = N_("only") },
	{ 0 },
};

struct view *help_view_new(struct browser *browser)
{
	static const struct view_type type = { hints, load_help, .enter = enter };

	return menu_view_new(browser, &type);
}

struct view *rules_view_new(struct browser *browser)
{
	static const struct view_type type = { hints, load_rules, .enter = enter };

	return menu_view_new(browser, &type);
}
