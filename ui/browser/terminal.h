/* The terminal: taking it over, giving it back, and the keys and signals that come from it. */
#pragma once

/* The macros of curses have names such as move() and clear(), which are members of our structs. */
#define NCURSES_NOMACROS
#include <curses.h>
#include <glib.h>

#define CONTROL(letter) ((letter)&0x1f)

/* Beside bytes and the KEY_ codes of curses. Enter is always '\r', Backspace KEY_BACKSPACE. */
enum {
	KEY_ESCAPE = 0x1b,
	KEY_CLICK = 0x1000,
	KEY_WHEEL_UP,
	KEY_WHEEL_DOWN,
	KEY_PASTE_BEGIN,
	KEY_PASTE_END,
};

struct key {
	int code;
	int x; /* of the mouse */
	int y;
	bool pasted;
};

bool terminal_open(GError **error);
void terminal_close(void);

/* Sleeps until a key, a signal or one of @fds (-1 for none), or for @microseconds unless -1. */
void terminal_wait(const int fds[2], gint64 microseconds);

/* The signal that asked the program to end, or 0. A hang-up counts as SIGHUP. */
int terminal_ending_signal(void);

/* None of these waits. A change of size arrives as KEY_RESIZE. */
bool terminal_take_key(struct key *out);
bool terminal_peek_key(struct key *out);

/* Whether Ctrl-C or Esc is waiting. If so it is dropped, with the keys that were typed before. */
bool terminal_take_interrupt(void);

/* Stops the job, as Ctrl-Z does elsewhere. */
void terminal_suspend(void);

/* The bytes that a VT100 sends for a cursor or editing key; NULL for any other. */
const char *terminal_key_sequence(int code);
