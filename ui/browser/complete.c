#include "config.h"

#include <string.h>

#include "base/text.h"
#include "symbols/symbols.h"
#include "ui/browser/actions.h"
#include "ui/browser/complete.h"

enum {
	CANDIDATES_MAX = 2000,
};

struct search {
	struct browser *browser;
	struct model *model;
	const char *word;
	GHashTable *found; /* a set of strings */
};

static bool is_full(const struct search *search)
{
	return g_hash_table_size(search->found) >= CANDIDATES_MAX;
}

static void offer(struct search *search, const char *candidate)
{
	if (candidate && g_str_has_prefix(candidate, search->word) &&
	    !g_hash_table_contains(search->found, candidate))
		g_hash_table_add(search->found, g_strdup(candidate));
}

static void offer_commands(struct search *search)
{
	g_autoptr(GPtrArray) names = action_command_names();

	for (guint i = 0; i < names->len; i++)
		offer(search, names->pdata[i]);
}

/* The words that keys give to the command, and for `sort` the columns. */
static void offer_action_words(struct search *search, const struct action *verb)
{
	const struct report *report = browser_view(search->browser)->listing.report;

	for (const struct action *action = verb; !action_is_end(action); action++) {
		const char *space = action->command ? strchr(action->command, ' ') : NULL;

		if (space && action_for_line(action->command) == verb)
			offer(search, space + 1);
	}
	if (!report || strcmp(verb->command, "sort") != 0)
		return;
	for (unsigned i = 0; i < report->type->column_count; i++)
		if (report->type->columns[i].title)
			offer(search, report->type->columns[i].key);
}

static void offer_tasks(struct search *search)
{
	const struct model *model = search->model;
	const bool by_number = !*search->word || g_ascii_isdigit(*search->word);

	for (task_id id = 1; id <= model_totals(model)->tasks && !is_full(search); id++) {
		const struct task *task = model_task(model, id);
		char number[16];

		for (phase_id at = task->last_phase; at; at = model_phase(model, at)->previous)
			offer(search, model_phase(model, at)->comm);
		if (by_number) {
			g_snprintf(number, sizeof(number), "%d", task->pid);
			offer(search, number);
		}
	}
}

static void offer_addresses(struct search *search)
{
	struct session *session = search->browser->session;
	const group_id group = session_group(session);
	const event_id cursor = session_place(session).cursor;
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));

	if (!group)
		return;
	model_pieces(search->model, group, cursor, pieces);
	for (guint i = 0; i < pieces->len; i++) {
		const struct map *map =
			model_map(search->model, g_array_index(pieces, struct piece, i).map);
		const struct file *file = model_file(search->model, map->file);

		if (file->kind == FILE_REGULAR)
			offer(search,
			      *search->word == '/' ? file->path : text_basename(file->path));
	}
	/* Symbols are too many to offer before a letter is typed. */
	if (!*search->word)
		return;

	g_autoptr(GPtrArray) names = symbols_complete(session_symbols(session), search->model,
						      group, cursor, search->word, CANDIDATES_MAX);

	for (guint i = 0; i < names->len; i++)
		offer(search, names->pdata[i]);
}

static void offer_arguments(struct search *search, const struct command *command,
			    const char *before)
{
	for (const char *const *word = command->words; word && *word; word++)
		offer(search, *word);
	if (command->argument == ARGUMENT_TASK || g_str_has_suffix(before, " pid "))
		offer_tasks(search);
	else if (command->argument == ARGUMENT_ADDRESS)
		offer_addresses(search);
}

GPtrArray *complete(struct browser *browser, const char *before, const char *word)
{
	g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct search search = { browser, session_model(browser->session), word, found };
	const struct action *action = action_for_line(before);
	const struct command *command = action ? NULL : command_find(before, NULL);
	GHashTableIter iterator;
	void *candidate;

	if ((action && action->argument == ARGUMENT_PATH) ||
	    (command && command->argument == ARGUMENT_PATH))
		return NULL;
	if (command_is_blank(before))
		offer_commands(&search);
	else if (action)
		offer_action_words(&search, action);
	else if (command)
		offer_arguments(&search, command, before);

	GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);

	g_hash_table_iter_init(&iterator, found);
	while (g_hash_table_iter_next(&iterator, &candidate, NULL))
		g_ptr_array_add(candidates, g_strdup(candidate));
	return candidates;
}
