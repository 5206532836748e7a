#include "config.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/i18n.h"
#include "ui/browser/signals.h"
#include "ui/browser/terminal.h"

/* Last, because it makes a macro of every capability's name. */
#include <term.h>

enum {
	ESCAPE_WAIT_MS = 25,
	DELETE = 0x7f,
};

/* Terminals send these whatever their terminfo entry says. The first for a key is the usual one. */
static const struct {
	int code;
	const char *bytes;
} sequences[] = {
	{ KEY_UP, "\033[A" },
	{ KEY_DOWN, "\033[B" },
	{ KEY_RIGHT, "\033[C" },
	{ KEY_LEFT, "\033[D" },
	{ KEY_HOME, "\033[H" },
	{ KEY_HOME, "\033OH" },
	{ KEY_HOME, "\033[1~" },
	{ KEY_END, "\033[F" },
	{ KEY_END, "\033OF" },
	{ KEY_END, "\033[4~" },
	{ KEY_DC, "\033[3~" },
	{ KEY_PPAGE, "\033[5~" },
	{ KEY_NPAGE, "\033[6~" },
	{ KEY_BTAB, "\033[Z" },
	{ KEY_SRIGHT, "\033[1;5C" },
	{ KEY_SRIGHT, "\033[1;2C" },
	{ KEY_SLEFT, "\033[1;5D" },
	{ KEY_SLEFT, "\033[1;2D" },
	{ KEY_PASTE_BEGIN, "\033[200~" },
	{ KEY_PASTE_END, "\033[201~" },
};

static struct {
	SCREEN *screen;
	FILE *input;
	WINDOW *pad; /* keys are read through it, because reading from a window repaints it */
	GQueue keys; /* of struct key */
	bool pasting;
	int ending_signal;
} terminal;

static void mark_pastes(bool wanted)
{
	fputs(wanted ? "\033[?2004h" : "\033[?2004l", stdout);
	fflush(stdout);
}

static void give_back(void)
{
	mark_pastes(false);
	endwin();
}

static void set_modes(void)
{
	raw();
	noecho();
	nonl();
	typeahead(-1);
	set_escdelay(ESCAPE_WAIT_MS);
	terminal.pad = newpad(1, 1);
	keypad(terminal.pad, TRUE);
	nodelay(terminal.pad, TRUE);
	for (size_t i = 0; i < G_N_ELEMENTS(sequences); i++)
		define_key(sequences[i].bytes, sequences[i].code);
	mouseinterval(0);
	mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
	mark_pastes(true);
}

static bool can_move_cursor(void)
{
	int status;

	if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
		return false;

	const bool can = tigetstr("cup");

	del_curterm(cur_term);
	return can;
}

bool terminal_open(GError **error)
{
	if (!can_move_cursor())
		return fail(error, ERROR_USAGE,
			    _("cannot draw on a terminal of type \"%s\"; set TERM, or try --batch"),
			    g_getenv("TERM") ?: "");
	terminal.input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r+e");
	if (!terminal.input)
		return fail(error, ERROR_USAGE,
			    _("cannot read keys from /dev/tty: %s; try --batch"),
			    g_strerror(errno));

	/* Curses leaves alone the signals that already have a handler. */
	signals_catch(give_back);
	use_env(FALSE);
	use_tioctl(TRUE);
	terminal.screen = newterm(NULL, stdout, terminal.input);
	set_modes();
	return true;
}

void terminal_close(void)
{
	give_back();
	delscreen(terminal.screen);
	signals_release();
	if (terminal.input != stdin)
		fclose(terminal.input);
	g_queue_clear_full(&terminal.keys, g_free);
}

static void queue_key(struct key key)
{
	g_queue_push_tail(&terminal.keys, g_memdup2(&key, sizeof(key)));
}

static void follow_size(void)
{
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);
	clearok(curscr, TRUE);
	queue_key((struct key){ .code = KEY_RESIZE });
}

void terminal_suspend(void)
{
	give_back();
	signals_stop_job();
	doupdate();
	mark_pastes(true);
	follow_size();
}

static void take_signals(void)
{
	static const int ending[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	signals_drain();
	for (size_t i = 0; i < G_N_ELEMENTS(ending); i++)
		if (signals_take(ending[i]))
			terminal.ending_signal = ending[i];
	if (signals_take(SIGTSTP))
		terminal_suspend();
	if (signals_take(SIGCONT)) {
		/* After SIGSTOP the shell has put its own modes in force. */
		reset_prog_mode();
		follow_size();
	}
	if (signals_take(SIGWINCH))
		follow_size();
}

static void queue_mouse(void)
{
	MEVENT event;

	/* Curses gathers events that came together, and hands out the newest first. */
	for (const guint end = terminal.keys.length; getmouse(&event) == OK;) {
		struct key key = { .x = event.x, .y = event.y };

		if (event.bstate & BUTTON1_PRESSED)
			key.code = KEY_CLICK;
		else if (event.bstate & BUTTON4_PRESSED)
			key.code = KEY_WHEEL_UP;
		else if (event.bstate & BUTTON5_PRESSED)
			key.code = KEY_WHEEL_DOWN;
		if (key.code)
			g_queue_push_nth(&terminal.keys, g_memdup2(&key, sizeof(key)), end);
	}
}

/* After Esc. The bytes of a key that we do not know must not be taken for commands. */
static bool skip_unknown_sequence(void)
{
	int byte = wgetch(terminal.pad);

	if (byte != '[') {
		if (byte != ERR)
			ungetch(byte);
		return false;
	}
	do
		byte = wgetch(terminal.pad);
	while (byte >= ' ' && byte < '@');
	return true;
}

static int usual_code(int code)
{
	if (code == '\n' || code == KEY_ENTER)
		return '\r';
	return code == DELETE || code == '\b' ? KEY_BACKSPACE : code;
}

static void read_keys(void)
{
	for (int code; (code = wgetch(terminal.pad)) != ERR;) {
		if (code == KEY_MOUSE)
			queue_mouse();
		else if (code == KEY_PASTE_BEGIN || code == KEY_PASTE_END)
			terminal.pasting = code == KEY_PASTE_BEGIN;
		else if (code != KEY_ESCAPE || !skip_unknown_sequence())
			queue_key((struct key){ usual_code(code), .pasted = terminal.pasting });
	}
}

void terminal_wait(const int fds[2], gint64 microseconds)
{
	const struct timespec limit = { microseconds / G_USEC_PER_SEC,
					microseconds % G_USEC_PER_SEC * 1000 };
	struct pollfd polled[] = {
		{ .fd = fileno(terminal.input), .events = POLLIN },
		{ .fd = signals_fd(), .events = POLLIN },
		{ .fd = fds[0], .events = POLLIN },
		{ .fd = fds[1], .events = POLLIN },
	};

	if (ppoll(polled, G_N_ELEMENTS(polled), microseconds < 0 ? NULL : &limit, NULL) <= 0)
		return;
	if (polled[0].revents & (POLLHUP | POLLERR | POLLNVAL))
		terminal.ending_signal = SIGHUP;
	else if (polled[0].revents)
		read_keys();
	if (polled[1].revents)
		take_signals();
}

static void gather(void)
{
	terminal_wait((const int[]){ -1, -1 }, 0);
}

int terminal_ending_signal(void)
{
	return terminal.ending_signal;
}

bool terminal_peek_key(struct key *out)
{
	if (!terminal.keys.head)
		gather();
	if (!terminal.keys.head)
		return false;
	*out = *(const struct key *)terminal.keys.head->data;
	return true;
}

bool terminal_take_key(struct key *out)
{
	if (!terminal_peek_key(out))
		return false;
	g_free(g_queue_pop_head(&terminal.keys));
	return true;
}

bool terminal_take_interrupt(void)
{
	guint count = 0;

	gather();
	for (const GList *at = terminal.keys.head; at; at = at->next) {
		const struct key *key = at->data;

		count++;
		if (!key->pasted && (key->code == CONTROL('c') || key->code == KEY_ESCAPE)) {
			while (count--)
				g_free(g_queue_pop_head(&terminal.keys));
			return true;
		}
	}
	return false;
}

const char *terminal_key_sequence(int code)
{
	for (size_t i = 0; i < G_N_ELEMENTS(sequences); i++)
		if (sequences[i].code == code)
			return sequences[i].bytes;
	return NULL;
}
