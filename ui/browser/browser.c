#include "config.h"

#include <poll.h>

#include "base/text.h"
#include "ui/browser/browser.h"
#include "ui/browser/execute.h"
#include "ui/browser/frame.h"
#include "ui/browser/input.h"
#include "ui/browser/prompt.h"

enum {
	/* A small file is loaded by then, and opens with no progress bar. */
	FIRST_SCREEN_US = 40000,
	SMALL_FILE_BYTES = 8 << 20,
	/* Between drawings that no key has asked for. */
	FRAME_US = 100000,
	NAMES_FRAME_US = 20000,
	/* Keys that come faster than they can be drawn are still drawn this often. */
	KEY_BURST_US = 30000,
};

void browser_say(struct browser *browser, enum role role, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *text = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	g_free(browser->message);
	browser->message = text_escape(text);
	browser->message_role = role;
}

bool browser_advance(struct browser *browser)
{
	if (browser->loaded)
		return false;
	if (session_advance(browser->session))
		return true;
	browser->loaded = recording_is_complete(session_recording(browser->session));
	return browser->loaded;
}

/* Whether the capture's state has changed. */
static bool check_capture(struct browser *browser)
{
	struct capture *capture = browser->live.capture;
	struct pollfd changed = { capture ? capture_wakeup_fd(capture) : -1, POLLIN, 0 };

	if (!capture || poll(&changed, 1, 0) <= 0)
		return false;
	browser->live.state = capture_state(capture);
	return true;
}

/* Each gets the message line in turn, and keeps it until a key is pressed. */
static void show_next_warning(struct browser *browser)
{
	const GPtrArray *warnings = recording_warnings(session_recording(browser->session));
	const char *warning = NULL;

	/* Even a complete recording warns if its file has since been cut or written over. */
	if (browser->loaded)
		recording_advance(session_recording(browser->session));
	if (browser->message || prompt_is_open())
		return;
	if (browser->warnings_shown < warnings->len)
		warning = warnings->pdata[browser->warnings_shown++];
	else if (browser->live.capture &&
		 (warning = capture_warning(browser->live.capture, browser->live.warnings_shown)))
		browser->live.warnings_shown++;
	if (warning)
		browser_say(browser, ROLE_WARNING, "%s", warning);
}

/* The views on the screen, ending in NULL. */
static void list_views(const struct browser *browser, struct view *out[PANE_COUNT + 1])
{
	for (int pane = 0; pane <= PANE_COUNT; pane++)
		out[pane] = browser->trail.view || pane == PANE_COUNT
				    ? NULL
				    : browser->overview.panes[pane];
	if (browser->trail.view)
		out[0] = browser->trail.view;
}

void browser_catch_up(struct browser *browser)
{
	const struct view *shown = browser->trail.view;
	struct view *views[PANE_COUNT + 1];

	busy_begin(&browser->busy, BUSY_WITH_BAR);
	/* A view that is slow to follow the cursor would leave no time for keys. */
	if (shown && shown->depends & ON_PLACE && shown->loaded.cost > FRAME_US / 4 &&
	    browser->player.mode != PLAYER_OPENING)
		browser->player.mode = PLAYER_STILL;
	player_tick(&browser->player, browser->session, browser->loaded);
	list_views(browser, views);
	for (struct view **view = views; *view; view++)
		view_update(*view, NULL);
}

/* Whether there were any. */
static bool take_keys(struct browser *browser)
{
	const gint64 deadline = g_get_monotonic_time() + KEY_BURST_US;
	bool taken = false;
	struct key key;

	while (!browser->quitting && !terminal_ending_signal() &&
	       g_get_monotonic_time() < deadline && terminal_take_key(&key)) {
		/*
		 * Drawing settles what is in sight, and a key must find that however soon it comes.
		 */
		if (taken && !prompt_is_open())
			frame_compose(browser);
		busy_begin(&browser->busy, BUSY_WITH_BAR);
		input_take_key(browser, key);
		browser_catch_up(browser);
		taken = true;
	}
	return taken;
}

/* Of two waits, where -1 is for ever. */
static gint64 sooner(gint64 a, gint64 b)
{
	return a < 0 || (b >= 0 && b < a) ? b : a;
}

/*
 * Does one piece of the work that no key waits for, and returns 0. If none is due, returns the time
 * until some is, or -1.
 */
static gint64 do_chore(struct browser *browser)
{
	struct view *views[PANE_COUNT + 1];
	gint64 wait = alerts_refresh_due(browser);

	list_views(browser, views);
	for (struct view **view = views; *view; view++) {
		const gint64 due = view_refresh_due(*view);

		/* A cheap one catches up with the next drawing. */
		if (view_is_cheap(*view))
			continue;
		if (!due) {
			view_refresh(*view);
			return 0;
		}
		wait = sooner(wait, due);
	}
	if (!alerts_refresh_due(browser))
		alerts_refresh(browser);
	return wait;
}

static bool is_ready_for_commands(const struct browser *browser)
{
	return browser->loaded ||
	       (browser->live.capture && model_totals(session_model(browser->session))->events);
}

static void run_commands(struct browser *browser, const char *const *commands)
{
	struct session *session = browser->session;

	session_move(session,
		     (struct place){ .cursor = model_totals(session_model(session))->events });
	player_start(&browser->player, session, PLAYER_FOLLOWING);
	browser_catch_up(browser);
	for (; *commands && execute_and_tell(browser, *commands); commands++)
		browser_catch_up(browser);
}

static const GError *input_error(const struct browser *browser)
{
	return browser->loaded ? recording_error(session_recording(browser->session)) : NULL;
}

static void wait_for_news(const struct browser *browser, gint64 microseconds)
{
	const int fds[] = {
		browser->loaded ? -1 : recording_wakeup_fd(session_recording(browser->session)),
		browser->live.capture ? capture_wakeup_fd(browser->live.capture) : -1,
	};
	struct key key;

	if (!terminal_peek_key(&key) && !terminal_ending_signal())
		terminal_wait(fds, microseconds);
}

static void run_loop(struct browser *browser, const char *const *commands)
{
	gint64 next_frame = 0;
	bool outdated = true; /* the screen is */

	while (!terminal_ending_signal() && !input_error(browser)) {
		if (commands && *commands && is_ready_for_commands(browser))
			run_commands(browser, g_steal_pointer(&commands));

		const bool urgent = take_keys(browser) || !player_due(&browser->player);

		if (browser->quitting)
			return;
		if (urgent || (outdated && g_get_monotonic_time() >= next_frame)) {
			browser_catch_up(browser);
			show_next_warning(browser);
			frame_draw(browser);
			outdated = browser->lacks_names;
			next_frame =
				g_get_monotonic_time() + (outdated ? NAMES_FRAME_US : FRAME_US);
		}

		const bool advanced = browser_advance(browser);
		gint64 wait = advanced && browser->loaded ? 0 : do_chore(browser);

		outdated |= check_capture(browser) || advanced || !wait;
		/* The last batch and the chores after it happen once, and are shown at once. */
		if (browser->loaded && !wait)
			next_frame = 0;
		wait = sooner(wait, player_due(&browser->player));
		if (outdated)
			wait = sooner(wait, MAX(0, next_frame - g_get_monotonic_time()));
		wait_for_news(browser, advanced ? 0 : wait);
	}
}

static void load_for_first_screen(struct browser *browser)
{
	const struct recording *recording = session_recording(browser->session);
	const bool is_small = recording_source(recording)->bytes_total <= SMALL_FILE_BYTES;
	const gint64 deadline = g_get_monotonic_time() + FIRST_SCREEN_US / (is_small ? 1 : 8);
	struct pollfd input = { recording_wakeup_fd(recording), POLLIN, 0 };

	for (gint64 left; !browser->loaded && (left = deadline - g_get_monotonic_time()) > 0;)
		if (!browser_advance(browser))
			poll(&input, 1, left / 1000 + 1);
}

static void explore(struct browser *browser, const char *const *commands)
{
	const struct progress outer = *session_progress(browser->session);
	const bool is_live = browser->live.capture || browser_is_live(browser);

	theme_init();
	session_set_progress(browser->session, busy_progress(&browser->busy));
	if (browser->live.capture)
		browser->live.state = capture_state(browser->live.capture);
	browser->buttons = g_array_new(FALSE, FALSE, sizeof(struct button));
	player_init(&browser->player, is_live ? PLAYER_FOLLOWING : PLAYER_OPENING);
	overview_init(&browser->overview, browser);
	browser_catch_up(browser);

	run_loop(browser, commands);

	prompt_shut_down();
	trail_clear(&browser->trail);
	overview_clear(&browser->overview);
	alerts_clear(&browser->alerts);
	timeline_clear(&browser->timeline);
	g_array_unref(browser->buttons);
	g_free(browser->search);
	g_free(browser->message);
	session_set_progress(browser->session, outer);
}

bool browser_run(struct session *session, struct capture *capture, const char *const *commands,
		 int *signal_number, GError **error)
{
	struct browser browser = { .session = session, .live.capture = capture };

	*signal_number = 0;
	/* For the findings in the header. */
	session_expect_rules(session, RULES_PERF);
	session_expect_names(session);
	load_for_first_screen(&browser);
	if (!input_error(&browser)) {
		if (!terminal_open(error))
			return false;
		explore(&browser, commands);
		terminal_close();
		*signal_number = terminal_ending_signal();
	}
	if (input_error(&browser))
		g_propagate_error(error, g_error_copy(input_error(&browser)));
	return !input_error(&browser);
}
