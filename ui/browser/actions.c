#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "ui/browser/verbs.h"

/* clang-format off */
static const struct action actions[] = {
	/* TRANSLATORS: the lines of the browser's help have room for 53 columns. */
	{ .help = N_("Asking") },
	{ { '!' }, "findings", .help = N_("what is wrong or doubtful, and why") },
	{ { 'a' }, "who", N_("who owns an address"), N_("address"), .asking = ASK_ADDRESS },
	{ { 'H' }, "history", N_("every owner that an address has had"), N_("history of address"),
	  .asking = ASK_ADDRESS },
	{ { 'p' }, "pid", N_("select a task by its PID or name"), .question = N_("pid or name") },
	{ { 'L' }, "lineage", .help = N_("the forks and execs behind the selected task") },
	{ { 'c' }, "chart", N_("its address space over time"), .run = verb_chart },
	{ { 'd' }, "diff", N_("its maps then and now, or beside another task's"),
	  .question = N_("diff from (an event, a time or pid PID)") },
	{ { 'C' }, "compare perf", .help = N_("where perf sees other maps or owners") },
	{ { 'r' }, "choose-rules", N_("replay by other rules"), .run = verb_choose_rules },
	{ { ':' }, "", N_("type a command"), .question = "" },

	{ .help = N_("Reports") },
	{ { '1' }, "summary", .help = N_("the recording as a whole") },
	{ { '2' }, "tasks", .help = N_("the task tree, with every name") },
	{ { '3' }, "maps", .help = N_("the selected task's maps") },
	{ { '4' }, "events", .help = N_("the events") },
	{ { '5' }, "splits", .help = N_("what new maps did to older ones") },
	{ { '6' }, "samples", .help = N_("the samples and their owners") },
	{ { '7' }, "top", .help = N_("samples by file") },
	{ { '8' }, "top symbols", .help = N_("samples by symbol") },
	{ { '9' }, "files", .help = N_("the mapped files") },
	{ { '0' }, "maps all", .help = N_("every group's maps") },
	{ { 'T' }, "stack", .help = N_("the frames of the sample at the cursor") },
	{ { '$' }, "output", N_("what a live command has printed"), .run = verb_output },

	{ .help = N_("Moving in time") },
	{ { KEY_LEFT, 'h' }, "across left", N_("one event back or on; in a list, sideways"),
	  .run = verb_across },
	{ { KEY_RIGHT, 'l' }, .command = "across right" },
	{ { 's' }, "next split", .help = N_("the next or previous split") },
	{ { 'S' }, .command = "prev split" },
	{ { 'f' }, "next fork", .help = N_("the next or previous fork") },
	{ { 'F' }, .command = "prev fork" },
	{ { 'e' }, "next exec", .help = N_("the next or previous exec") },
	{ { 'E' }, .command = "prev exec" },
	{ { 'x' }, "next exit", .help = N_("the next or previous exit") },
	{ { 'X' }, .command = "prev exit" },
	{ { 'v' }, "next map", .help = N_("the next or previous map") },
	{ { 'V' }, .command = "prev map" },
	{ { 'u' }, "next unmap", .help = N_("the next or previous unmap") },
	{ { 'U' }, .command = "prev unmap" },
	{ { 'i' }, "next sample", .help = N_("the next or previous sample") },
	{ { 'I' }, .command = "prev sample" },
	{ { 'b' }, "next lost", .help = N_("the next or previous loss of records") },
	{ { 'B' }, .command = "prev lost" },
	{ { ']' }, "next group", .help = N_("the next or previous event in this task's group") },
	{ { '[' }, .command = "prev group" },
	{ { '}' }, "next finding", .help = N_("the next or previous finding") },
	{ { '{' }, .command = "prev finding" },
	{ { '@' }, "watch", N_("watch an address"), N_("watch address"), .asking = ASK_ADDRESS },
	{ { 'w' }, "next watch", .help = N_("its next or previous change") },
	{ { 'W' }, .command = "prev watch" },
	{ { ',' }, "parent", .help = N_("the fork that the selected task came from") },
	{ { 'P' }, "peak", .help = N_("the moment when it had most mapped") },
	{ { '#' }, "goto", N_("an event, by its number"), .question = N_("event") },
	{ { 't' }, "at", N_("a time, such as 616.4452, +20ms or 50%"), .question = N_("time") },
	{ { KEY_SLEFT }, "seek left", N_("a column along the timeline"), .run = verb_seek },
	{ { KEY_SRIGHT }, .command = "seek right" },
	{ { '+' }, "zoom in", N_("zoom the timeline or chart in, out, or right out"),
	  .run = verb_zoom },
	{ { '-' }, .command = "zoom out" },
	{ { '=' }, .command = "zoom all" },
	{ { ' ' }, "play", N_("play or pause; it takes events a second"), .run = verb_play },
	{ { ')' }, "play faster", .help = N_("play faster or slower") },
	{ { '(' }, .command = "play slower" },
	{ { '.' }, "follow", N_("go to the newest event, and keep up"), .run = verb_follow },
	{ { 'm' }, "mark", N_("mark this place with a letter"), N_("Mark with which letter?"),
	  ASK_KEY, .run = verb_mark },
	{ { '\'' }, "jump", N_("return to a mark"), N_("Return to which mark?"), ASK_KEY,
	  .run = verb_jump },

	{ .help = N_("In any view") },
	{ { '\r' }, "open", N_("follow what the row names"), .run = verb_open },
	{ { KEY_BACKSPACE, CONTROL('o') }, "back", N_("go back to where you were"),
	  .run = verb_back },
	{ { KEY_DOWN, 'j' }, "scroll down", N_("a row down or up"), .run = verb_scroll },
	{ { KEY_UP, 'k' }, .command = "scroll up" },
	{ { KEY_NPAGE, CONTROL('f') }, "scroll page-down", .help = N_("a page down or up") },
	{ { KEY_PPAGE, CONTROL('b') }, .command = "scroll page-up" },
	{ { KEY_HOME, 'g' }, "scroll top", .help = N_("the first or last row") },
	{ { KEY_END, 'G' }, .command = "scroll bottom" },
	{ { '<' }, "scroll left", .help = N_("sideways") },
	{ { '>' }, .command = "scroll right" },
	{ { '/' }, "search", N_("search"), N_("search"), .run = verb_search },
	{ { 'n' }, "search-on", N_("the next or previous match"), .run = verb_search },
	{ { 'N' }, "search-back", .run = verb_search_back },
	{ { '&' }, "narrow", N_("show only rows with some text; filter events"), N_("only"),
	  .run = verb_narrow },
	{ { 'o' }, "sort", N_("sort by the next column, or one that is named"), .run = verb_sort },
	{ { 'R' }, "sort reverse", .help = N_("reverse the order") },
	{ { 'z' }, "fold", N_("fold a task or all tasks; fit the chart"), .run = verb_fold },
	{ { 'Z' }, .command = "fold all" },
	{ { 'y' }, "save", N_("write the view to a file; as JSON if it is *.json"),
	  N_("save view to"), .run = verb_save, .argument = ARGUMENT_PATH },
	{ { 0 }, "save!", .run = verb_save_over, .argument = ARGUMENT_PATH },

	{ .help = N_("The screen") },
	{ { '\t' }, "pane next", N_("the next or previous pane"), .run = verb_pane },
	{ { KEY_BTAB }, .command = "pane prev" },
	{ { 'O' }, "maximize", N_("fill the screen with this pane"), .run = verb_maximize },
	{ { KEY_ESCAPE }, "cancel", N_("undo a search, filter or selection; stop play"),
	  .run = verb_cancel },
	{ { CONTROL('c') }, "interrupt", N_("cancel long work; twice, quit"),
	  .run = verb_interrupt },
	{ { '?', KEY_F(1) }, "help", N_("this list"), .run = verb_help },
	{ { CONTROL('l') }, "redraw", N_("draw the screen again"), .run = verb_redraw },
	{ { CONTROL('z') }, "suspend", N_("return to the shell for now"), .run = verb_suspend },
	{ { 'q' }, "close", N_("close the view; on the main screen, quit"), .run = verb_close },
	{ { 'Q' }, "quit", N_("quit"), .run = verb_quit },
	{ { 0 }, "quit!", .run = verb_quit_anyway },
	{ .command = NULL },
};
/* clang-format on */

const struct action *action_table(void)
{
	return actions;
}

const struct action *action_for_key(int code)
{
	for (const struct action *action = actions; code && !action_is_end(action); action++)
		for (size_t i = 0; i < G_N_ELEMENTS(action->keys); i++)
			if (action->keys[i] == code)
				return action;
	return NULL;
}

const struct action *action_for_command(const char *command)
{
	for (const struct action *action = actions; !action_is_end(action); action++)
		if (!g_strcmp0(action->command, command))
			return action;
	return NULL;
}

const struct action *action_for_line(const char *line)
{
	const char *word = line + strspn(line, " \t");
	const size_t length = strcspn(word, " \t\r");

	for (const struct action *action = actions; !action_is_end(action); action++)
		if (action->run && strcspn(action->command, " ") == length &&
		    !g_ascii_strncasecmp(action->command, word, length))
			return action;
	return NULL;
}

GPtrArray *action_command_names(void)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const struct command *command = command_table(); command->name; command++)
		g_ptr_array_add(names, g_strdup(command->name));
	for (const struct action *action = actions; !action_is_end(action); action++)
		if (action->run)
			g_ptr_array_add(names,
					g_strndup(action->command, strcspn(action->command, " ")));
	return names;
}

static bool is_arrow(int code)
{
	return code == KEY_LEFT || code == KEY_RIGHT || code == KEY_UP || code == KEY_DOWN;
}

void key_append_name(GString *out, int code)
{
	static const struct {
		int code;
		const char *name;
		const char *symbol;
	} names[] = {
		{ KEY_LEFT, "Left", "←" },
		{ KEY_RIGHT, "Right", "→" },
		{ KEY_UP, "Up", "↑" },
		{ KEY_DOWN, "Down", "↓" },
		{ KEY_SLEFT, "Shift-Left", "Shift-←" },
		{ KEY_SRIGHT, "Shift-Right", "Shift-→" },
		{ KEY_PPAGE, .name = "PgUp" },
		{ KEY_NPAGE, .name = "PgDn" },
		{ KEY_HOME, .name = "Home" },
		{ KEY_END, .name = "End" },
		{ KEY_BTAB, .name = "Shift-Tab" },
		{ KEY_BACKSPACE, .name = "Backspace" },
		{ KEY_F(1), .name = "F1" },
		{ KEY_ESCAPE, .name = "Esc" },
		{ '\t', .name = "Tab" },
		{ '\r', .name = "Enter" },
		{ ' ', .name = "Space" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (names[i].code == code) {
			const bool drawn = names[i].symbol && pen_can_draw(L'←');

			g_string_append(out, drawn ? names[i].symbol : names[i].name);
			return;
		}
	}
	if (code < ' ')
		g_string_append_printf(out, "Ctrl-%c", code + '@');
	else
		g_string_append_c(out, code);
}

void action_append_key(GString *out, const struct action *action)
{
	key_append_name(out, action->keys[is_arrow(action->keys[0]) && !pen_can_draw(L'←')]);
}
