#include "config.h"

#include "symbols/symbols.h"
#include "ui/browser/footer.h"
#include "ui/browser/frame.h"
#include "ui/browser/header.h"
#include "ui/browser/prompt.h"
#include "ui/browser/timeline.h"

enum {
	TIMELINE_NEEDS_LINES = 14,
	KEYS_NEED_LINES = 4,
};

void frame_compose(struct browser *browser)
{
	struct rect area = { 0, 0, COLS, LINES };

	erase();
	g_array_set_size(browser->buttons, 0);
	timeline_update(browser);
	footer_draw_keys(browser, rect_cut(&area, LINES < KEYS_NEED_LINES ? 0 : -1));
	header_draw(browser, rect_cut(&area, 1));

	/* Messages and completions may spread upwards over the view. */
	const struct rect overlay = area.height ? area : (struct rect){ 0, 0, COLS, 1 };
	const bool has_own_line = rect_cut(&area, -1).height;

	timeline_draw(browser, rect_cut(&area, LINES < TIMELINE_NEEDS_LINES ? 0 : TIMELINE_HEIGHT));
	symbols_begin_haste(session_symbols(browser->session));
	if (browser->trail.view)
		view_draw(browser->trail.view, area, true);
	else
		overview_draw(&browser->overview, area);
	browser->lacks_names = symbols_end_haste(session_symbols(browser->session));
	if (prompt_is_open())
		move(overlay.y + overlay.height - 1, prompt_draw(overlay));
	else if (has_own_line)
		footer_draw_status(browser, overlay);
	if (!prompt_is_open())
		move(LINES - 1, 0);
}

void frame_draw(struct browser *browser)
{
	frame_compose(browser);
	curs_set(prompt_is_open());
	refresh();
}
