#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <readline/readline.h>

#include "base/i18n.h"
#include "base/text.h"
#include "ui/browser/complete.h"
#include "ui/browser/execute.h"
#include "ui/browser/prompt.h"
#include "ui/browser/recall.h"

enum {
	CANDIDATE_LINES_MAX = 8,
	CANDIDATE_GAP = 2,
};

/* Readline has one state, and passes none to its hooks. */
static struct {
	struct browser *browser; /* NULL while the prompt is closed */
	char *command;
	char *fallback;
	GString *bytes; /* on their way to readline */
	bool ended;
	char *line; /* as accepted; NULL at end of input */
	GPtrArray *candidates;
	GPtrArray *listed; /* the candidates on the screen, or NULL */
	FILE *nowhere;
} prompt;

static int give_byte(FILE *stream G_GNUC_UNUSED)
{
	if (!prompt.bytes->len)
		return EOF;

	const unsigned char byte = prompt.bytes->str[0];

	g_string_erase(prompt.bytes, 0, 1);
	return byte;
}

static int has_bytes(void)
{
	return prompt.bytes->len > 0;
}

/* The whole screen is drawn after every key. */
static void draw_later(void)
{
}

static char *to_utf8(const char *text, gssize length)
{
	return g_locale_to_utf8(text, length, NULL, NULL, NULL)
		       ?: g_strndup(text, length < 0 ? strlen(text) : (size_t)length);
}

static char *whole_line(const char *text, gssize length)
{
	g_autofree char *typed = to_utf8(text, length);

	return g_strconcat(prompt.command, *prompt.command ? " " : "", typed, NULL);
}

static char *next_candidate(const char *word G_GNUC_UNUSED, int state G_GNUC_UNUSED)
{
	GPtrArray *rest = prompt.candidates;

	return rest->len ? g_ptr_array_steal_index(rest, rest->len - 1) : NULL;
}

static char **complete_word(const char *word, int start, int end G_GNUC_UNUSED)
{
	g_autofree char *before = whole_line(rl_line_buffer, start);
	g_autoptr(GPtrArray) candidates = complete(prompt.browser, before, word);

	if (!candidates)
		return NULL;
	rl_attempted_completion_over = 1;
	prompt.candidates = candidates;
	return rl_completion_matches(word, next_candidate);
}

static void list_candidates(char **matches, int count, int longest G_GNUC_UNUSED)
{
	g_clear_pointer(&prompt.listed, g_ptr_array_unref);
	prompt.listed = g_ptr_array_new_with_free_func(g_free);
	for (int i = 1; i <= count; i++)
		g_ptr_array_add(prompt.listed, text_escape(matches[i]));
}

static void set_up_readline(void)
{
	static char word_breaks[] = " ";

	prompt.bytes = g_string_new(NULL);
	prompt.nowhere = fopen("/dev/null", "r+e");
	rl_readline_name = PACKAGE;
	rl_instream = rl_outstream = prompt.nowhere;
	rl_catch_signals = rl_catch_sigwinch = rl_change_environment = 0;
	rl_prep_term_function = NULL;
	rl_deprep_term_function = NULL;
	rl_getc_function = give_byte;
	rl_input_available_hook = has_bytes;
	rl_redisplay_function = draw_later;
	rl_attempted_completion_function = complete_word;
	rl_completion_display_matches_hook = list_candidates;
	rl_completer_word_break_characters = word_breaks;
	rl_variable_bind("show-all-if-ambiguous", "on");
}

static void take_line(char *line)
{
	prompt.ended = true;
	prompt.line = line;
	rl_callback_handler_remove();
}

void prompt_open(struct browser *browser, const char *label, const char *command,
		 const char *fallback)
{
	g_autofree char *shown = !label     ? g_strdup(":")
				 : fallback ? g_strdup_printf("%s [%s]: ", label, fallback)
					    : g_strdup_printf("%s: ", label);

	if (!prompt.bytes)
		set_up_readline();
	prompt.browser = browser;
	prompt.command = g_strdup(command);
	prompt.fallback = g_strdup(fallback);
	prompt.ended = false;
	recall_offer(command);
	rl_callback_handler_install(shown, take_line);
}

bool prompt_is_open(void)
{
	return prompt.browser;
}

static void close_prompt(void)
{
	if (!prompt.ended) {
		/* In a search of the history this leaves the search first. */
		rl_callback_sigcleanup();
		/* The line that was put aside for the history may share this one's undo list. */
		rl_maybe_unsave_line();
		rl_free_line_state();
		rl_replace_line("", 1);
		rl_callback_handler_remove();
	}
	prompt.browser = NULL;
	g_string_truncate(prompt.bytes, 0);
	g_clear_pointer(&prompt.command, g_free);
	g_clear_pointer(&prompt.fallback, g_free);
	g_clear_pointer(&prompt.line, free);
	g_clear_pointer(&prompt.listed, g_ptr_array_unref);
}

static void submit(void)
{
	struct browser *browser = prompt.browser;
	const char *answer = prompt.line ? g_strstrip(prompt.line) : NULL;
	g_autofree char *line =
		answer ? whole_line(*answer ? answer : prompt.fallback ?: "", -1) : NULL;

	if (answer && *answer)
		recall_add(line);
	close_prompt();
	if (line)
		execute_and_tell(browser, line);
}

/* Terminals send Alt-B as Esc and B together. False if this Esc is a key of its own. */
static bool queue_meta_key(void)
{
	struct key next;
	int type = ISFUNC;

	if (!terminal_peek_key(&next))
		return false;

	const char bytes[] = { KEY_ESCAPE, next.code == KEY_BACKSPACE ? RUBOUT : next.code };

	if ((next.code != KEY_BACKSPACE && (next.code > CHAR_MAX || !g_ascii_islower(next.code))) ||
	    !rl_function_of_keyseq_len(bytes, sizeof(bytes), NULL, &type))
		return false;
	terminal_take_key(&next);
	g_string_append_len(prompt.bytes, bytes, sizeof(bytes));
	return true;
}

static bool is_inserting_as_vi(void)
{
	return rl_get_keymap() == vi_insertion_keymap;
}

static void queue_bytes(struct key key)
{
	const char *sequence = terminal_key_sequence(key.code);

	if (key.pasted && (key.code < ' ' || key.code > UCHAR_MAX))
		g_string_append_c(prompt.bytes, ' ');
	else if (key.code == KEY_BACKSPACE)
		g_string_append_c(prompt.bytes, RUBOUT);
	else if (sequence)
		g_string_append(prompt.bytes, sequence);
	else if (key.code <= UCHAR_MAX)
		g_string_append_c(prompt.bytes, key.code);
}

static bool cancels(struct key key)
{
	const bool erases_prompt = key.code == KEY_BACKSPACE && !rl_end &&
				   !RL_ISSTATE(RL_STATE_ISEARCH | RL_STATE_NSEARCH);

	return !key.pasted && (key.code == CONTROL('c') || erases_prompt ||
			       (key.code == KEY_ESCAPE && !is_inserting_as_vi()));
}

void prompt_take_key(struct key key)
{
	g_clear_pointer(&prompt.listed, g_ptr_array_unref);
	if (key.code != KEY_ESCAPE || key.pasted || !queue_meta_key()) {
		if (cancels(key)) {
			close_prompt();
			return;
		}
		queue_bytes(key);
	}
	while (prompt.bytes->len && !prompt.ended)
		rl_callback_read_char();
	if (prompt.ended)
		submit();
}

static void draw_candidates(struct rect area)
{
	const GPtrArray *listed = prompt.listed;
	int width = 1;

	for (guint i = 0; i < listed->len; i++)
		width = MAX(width, MIN(pen_width(listed->pdata[i]) + CANDIDATE_GAP, area.width));

	const int across = MAX(1, (area.width - 1) / width);
	const int needed = (listed->len + across - 1) / across;
	const int height = MIN(needed, CANDIDATE_LINES_MAX);
	const guint shown = MIN(listed->len, (guint)(height * across));
	struct rect list = rect_cut(&area, -(height + 1));
	g_autofree char *title = g_strdup_printf(
		ngettext("%u of %u completion", "%u of %u completions", listed->len), shown,
		listed->len);

	draw_rule(pen_at(rect_cut(&list, 1), 0), title, NULL, false);
	for (int line = 0; line < list.height; line++) {
		struct pen pen = pen_at(list, line);
		struct pen eraser = pen;

		pen_repeat(&eraser, A_NORMAL, " ", list.width);
		pen.x++;
		for (guint i = line; i < shown; i += height) {
			struct pen cell = pen_take(&pen, width);

			pen_fit(&cell, theme(ROLE_PLAIN), listed->pdata[i], width - 1);
		}
	}
}

static char *showable(const char *text, gssize length)
{
	g_autofree char *converted = to_utf8(text, length);

	return text_escape(converted);
}

int prompt_draw(struct rect area)
{
	g_autofree char *label = text_escape(rl_display_prompt ?: "");
	g_autofree char *before = showable(rl_line_buffer, rl_point);
	g_autofree char *after = showable(rl_line_buffer + rl_point, rl_end - rl_point);
	struct pen pen = pen_at(rect_cut(&area, -1), 0);
	const int column = pen_width(label) + pen_width(before);

	/* A long line scrolls, so that the cursor stays in sight. */
	pen.x -= MAX(0, column + 1 - area.width);
	pen_text(&pen, theme(ROLE_ACCENT), label);
	pen_text(&pen, theme(ROLE_PLAIN), before);

	const int cursor = pen.x;

	pen_text(&pen, theme(ROLE_PLAIN), after);
	if (prompt.listed)
		draw_candidates(area);
	return cursor;
}

void prompt_shut_down(void)
{
	if (!prompt.bytes)
		return;
	if (prompt_is_open())
		close_prompt();
	recall_clear();
	g_string_free(g_steal_pointer(&prompt.bytes), TRUE);
	fclose(prompt.nowhere);
}
