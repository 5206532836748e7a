#include "config.h"

#include "base/i18n.h"
#include "ui/browser/busy.h"
#include "ui/browser/words.h"

enum {
	CHECK_INTERVAL_US = 500,
	BAR_INTERVAL_US = 50000,
	BAR_WIDTH = 24,
};

void busy_begin(struct busy *busy, enum busy_mode mode)
{
	busy->mode = mode;
	busy->next_bar = g_get_monotonic_time() + BAR_INTERVAL_US;
	if (mode == BUSY_UNTIL_KEY)
		busy->gave_way = false;
}

void busy_draw_bar(struct pen pen, const char *what, uint64_t done, uint64_t total,
		   const char *remark)
{
	const double share = total ? MIN(1.0, (double)done / total) : 0;
	const int filled = share * BAR_WIDTH;

	pen_format(&pen, theme(ROLE_PLAIN), " %s ", what);
	if (total) {
		pen_repeat(&pen, theme(ROLE_ACCENT), "━", filled);
		pen_repeat(&pen, theme(ROLE_RULE), "─", BAR_WIDTH - filled);
		pen_format(&pen, theme(ROLE_PLAIN), " %d%%", (int)(share * 100));
	} else if (done) {
		pen_text(&pen, theme(ROLE_PLAIN), text_count(done).text);
	}
	pen_format(&pen, theme(ROLE_FAINT), "  %s", remark);
}

static void show_bar(const char *what, uint64_t done, uint64_t total)
{
	const struct pen pen = pen_at((struct rect){ 0, MAX(LINES - 2, 0), COLS, 1 }, 0);
	struct pen eraser = pen;

	pen_repeat(&eraser, A_NORMAL, " ", COLS);
	busy_draw_bar(pen, what, done, total, _("Ctrl-C cancels"));
	curs_set(0);
	refresh();
}

static bool wait_with_bar(const char *what, uint64_t done, uint64_t total, void *data)
{
	struct busy *busy = data;
	const gint64 now = g_get_monotonic_time();

	if (now < busy->next_bar)
		return true;
	busy->next_bar = now + BAR_INTERVAL_US;
	show_bar(what, done, total);
	return !terminal_take_interrupt() && !terminal_ending_signal();
}

static bool report_progress(const char *what, uint64_t done, uint64_t total, void *data)
{
	struct busy *busy = data;
	const gint64 now = g_get_monotonic_time();
	struct key key;

	if (now < busy->next_check)
		return true;
	busy->next_check = now + CHECK_INTERVAL_US;
	if (busy->mode == BUSY_UNTIL_KEY) {
		busy->gave_way |= terminal_peek_key(&key) || terminal_ending_signal();
		return !busy->gave_way;
	}
	return wait_with_bar(what, done, total, busy);
}

struct progress busy_progress(struct busy *busy)
{
	return (struct progress){ report_progress, busy, wait_with_bar };
}
