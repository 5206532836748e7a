#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/order.h"
#include "base/text.h"
#include "query/describe.h"
#include "query/lookup.h"
#include "query/parse.h"
#include "symbols/symbols.h"

enum {
	COMM_LENGTH = 15,
};

static bool parse_id(const char *text, int32_t *out)
{
	uint64_t id;

	if (!parse_count(text, &id) || id > INT32_MAX)
		return false;
	*out = (int32_t)id;
	return true;
}

/* "812", "812/813", perf's ":812" and "812:813", or any of them followed by a name. */
static bool parse_ids(const char *text, int32_t *pid, int32_t *tid)
{
	text += *text == ':';

	g_autofree char *ids = g_strndup(text, strcspn(text, " "));
	char *separator = strpbrk(ids, "/:");

	*pid = -1;
	if (!separator)
		return parse_id(ids, tid);
	*separator = '\0';
	return parse_id(ids, pid) && parse_id(separator + 1, tid);
}

static void find_by_id(const struct model *model, int32_t pid, int32_t tid, GArray *found)
{
	for (task_id task = model_find_task(model, tid); task;
	     task = model_task(model, task)->earlier_life)
		if (pid == -1 || model_task(model, task)->pid == pid)
			g_array_append_val(found, task);
	g_array_sort(found, order_uint32);
}

typedef bool name_match(const char *comm, const char *text);

static bool is_same_name(const char *comm, const char *text)
{
	return !strcmp(comm, text);
}

/* The kernel cuts names short, and mapview prints them escaped. */
static bool is_like_name(const char *comm, const char *text)
{
	g_autofree char *shown = text_escape(comm);
	g_autofree char *tidy = parse_tidy(shown);

	return !g_ascii_strcasecmp(tidy, text) ||
	       (strlen(comm) == COMM_LENGTH && !g_ascii_strncasecmp(comm, text, COMM_LENGTH));
}

/* Adds every name to @names, which also remembers whether each matches. */
static void find_by_name(const struct model *model, const char *text, name_match *matches,
			 GHashTable *names, GArray *found)
{
	g_hash_table_remove_all(names);
	for (task_id task = 1; task <= model_totals(model)->tasks; task++) {
		void *is_match = NULL;

		for (const struct phase *phase =
			     model_phase(model, model_task(model, task)->last_phase);
		     phase->task && !is_match; phase = model_phase(model, phase->previous)) {
			if (phase->comm &&
			    !g_hash_table_lookup_extended(names, phase->comm, NULL, &is_match)) {
				is_match = GINT_TO_POINTER(matches(phase->comm, text));
				g_hash_table_insert(names, (void *)phase->comm, is_match);
			}
		}
		if (is_match)
			g_array_append_val(found, task);
	}
}

GArray *lookup_tasks(struct session *session, const char *typed, GError **error)
{
	const struct model *model = session_model(session);
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(task_id));
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	g_autofree char *text = parse_unquote(typed);
	int32_t pid, tid;

	if (parse_ids(text, &pid, &tid))
		find_by_id(model, pid, tid, found);
	if (!found->len && *text)
		find_by_name(model, text, is_same_name, names, found);
	if (!found->len && *text)
		find_by_name(model, text, is_like_name, names, found);
	if (found->len)
		return g_steal_pointer(&found);

	g_autofree const char **known = (const char **)g_hash_table_get_keys_as_array(names, NULL);
	const char *nearest = g_ascii_isdigit(*text) ? NULL : parse_nearest(text, known);

	if (!*text)
		fail(error, ERROR_USAGE, _("give a PID, PID/TID or name; \"tasks\" lists them"));
	else if (nearest)
		fail(error, ERROR_USAGE, _("there is no task \"%s\"; did you mean \"%s\"?"), text,
		     nearest);
	else
		fail(error, ERROR_USAGE, _("there is no task \"%s\"; \"tasks\" lists them"), text);
	return NULL;
}

/* Higher is better. A child bears its parent's name until it execs, which counts for less. */
static unsigned rank(const struct model *model, task_id id, const char *text, event_id cursor)
{
	const struct task *task = model_task(model, id);
	const char *comm = model_task_phase(model, id, cursor)->comm;

	if (task->born > cursor)
		return 0;
	return 1 + 4 * task_is_alive(task, cursor) + 2 * (comm && !strcmp(comm, text)) +
	       (task->leader == id);
}

task_id lookup_task(struct session *session, const char *text, GError **error)
{
	const struct model *model = session_model(session);
	const event_id cursor = session_place(session).cursor;
	g_autoptr(GArray) found = lookup_tasks(session, text, error);
	task_id best = 0;
	unsigned best_rank = 0;

	for (unsigned i = 0; found && i < found->len; i++) {
		const task_id task = g_array_index(found, task_id, i);
		const unsigned task_rank = rank(model, task, text, cursor);
		const bool ended_later =
			task_rank == best_rank && task_rank &&
			!task_is_alive(model_task(model, task), cursor) &&
			model_task(model, task)->ended > model_task(model, best)->ended;

		if (!best || task_rank > best_rank || ended_later) {
			best = task;
			best_rank = task_rank;
		}
	}
	return best;
}

void lookup_select(struct session *session, task_id task)
{
	const event_id born = model_task(session_model(session), task)->born;

	session_move(session, (struct place){ MAX(session_place(session).cursor, born), task });
}

static void remark_gone(struct session *session, const char *name)
{
	g_autofree char *shown = text_escape(name);

	session_remark(
		session,
		/* TRANSLATORS: %s is a symbol or a file. */
		g_strdup_printf(_("This is where %s was; it is no longer mapped there."), shown));
}

/* The best place so far for an offset of a file. */
struct file_place {
	const struct model *model;
	uint64_t offset;
	bool *is_named; /* by file */
	uint64_t address;
	enum presence presence;
	bool is_code;
};

static bool *match_files(const struct model *model, const char *name)
{
	bool *is_named = g_new0(bool, (size_t)model_totals(model)->files + 1);

	for (file_id file = 1; file <= model_totals(model)->files; file++) {
		const char *path = model_file(model, file)->path;

		is_named[file] = !strcmp(path, name) || !strcmp(text_basename(path), name);
	}
	return is_named;
}

/* Segments can share a page, and an offset that people have is of code. Else the last wins. */
static void offer_piece(struct file_place *place, const struct piece *piece, enum presence presence)
{
	const struct map *map = model_map(place->model, piece->map);
	const bool is_code = map->perms & PERM_EXEC;

	if (!place->is_named[map->file] || (place->is_code && !is_code) ||
	    (presence == NAME_GONE && model_file(place->model, map->file)->kind == FILE_ANONYMOUS))
		return;

	const uint64_t within = place->offset - model_piece_offset(place->model, piece);

	if (within < piece->end - piece->start) {
		place->address = piece->start + within;
		place->presence = presence;
		place->is_code = is_code;
	}
}

/* Where @offset of a file lies: in the group's present maps, else in one that it has lost. */
static enum presence find_in_file(struct session *session, const char *name, uint64_t offset,
				  uint64_t *out, GError **error)
{
	struct model *model = session_model(session);
	const event_id moment = session_moment(session);
	const group_id group = session_group(session);
	g_autofree bool *is_named = match_files(model, name);
	g_autoptr(GArray) present = g_array_new(FALSE, FALSE, sizeof(struct piece));
	struct file_place place = { .model = model, .offset = offset, .is_named = is_named };
	uint32_t read = 0;

	for (map_id id = model_group(model, group)->first_map; id;) {
		const struct map *map = model_map(model, id);
		const struct piece whole = map_as_piece(model, id);

		if (map->event > moment)
			break;
		if (!progress_step(session_progress(session), N_("searching"), ++read, 0, error))
			return NAME_CANCELLED;
		offer_piece(&place, &whole, NAME_GONE);
		id = map->next;
	}
	model_pieces(model, group, moment, present);
	for (unsigned i = 0; i < present->len; i++)
		offer_piece(&place, &g_array_index(present, struct piece, i), NAME_PRESENT);
	*out = place.address;
	return place.presence;
}

static enum presence find_symbol(struct session *session, const char *name, uint64_t *out,
				 GError **error)
{
	return symbols_find(session_symbols(session), session_model(session),
			    session_group(session), session_moment(session), name, out, error);
}

static enum presence find_hex(const char *text, uint64_t *out)
{
	return parse_hex(text, out) ? NAME_PRESENT : NAME_UNKNOWN;
}

/* Leaves in @text the name that was looked for last. */
static enum presence find_address(struct session *session, char *text, uint64_t *out,
				  GError **error)
{
	char *plus = strrchr(text, '+');
	/* "add" and "face" are names before they are numbers. */
	enum presence presence = strpbrk(text, "0123456789")
		? find_hex(text, out) ?: find_symbol(session, text, out, error)
		: find_symbol(session, text, out, error) ?: find_hex(text, out);
	uint64_t offset;

	if (presence || !plus || !parse_hex(plus + 1 + (plus[1] == ' '), &offset))
		return presence;
	*plus = '\0';
	presence = find_in_file(session, g_strchomp(text), offset, out, error);
	if (presence)
		return presence;
	presence = find_symbol(session, text, out, error) ?: find_hex(text, out);
	*out += offset;
	return presence;
}

bool lookup_address(struct session *session, const char *typed, uint64_t *out, GError **error)
{
	g_autofree char *text = parse_unquote(typed);

	if (!*text)
		return fail(error, ERROR_USAGE,
			    _("give an address in hex, a symbol, or FILE+0xOFFSET"));

	const enum presence presence = find_address(session, text, out, error);

	if (presence == NAME_GONE)
		remark_gone(session, text);
	if (presence)
		return presence != NAME_CANCELLED;

	g_autoptr(GString) task = g_string_new(NULL);

	describe_task(task, session_model(session), session_task(session), session_moment(session));
	return fail(error, ERROR_USAGE,
		    _("\"%s\" is no address in hex, and no symbol or mapped FILE+0xOFFSET of task "
		      "%s; \"pid\" selects another task"),
		    typed, task->str);
}

bool lookup_event(struct session *session, const char *text, event_id *out, GError **error)
{
	const event_id count = model_totals(session_model(session))->events;
	uint64_t event;

	if (!parse_count(text + (*text == '#'), &event))
		return fail(error, ERROR_USAGE, _("\"%s\" is no event number, such as 812 or #812"),
			    text);
	if (!event || event > count)
		return fail(error, ERROR_USAGE, _("there is no event %s: they run from 1 to %s"),
			    text, text_count(count).text);
	*out = (event_id)event;
	return true;
}

bool lookup_time(struct session *session, const char *text, event_id *out, GError **error)
{
	const struct recording *recording = session_recording(session);
	const event_id count = model_totals(session_model(session))->events;
	const uint64_t start = recording_clock(recording, recording_first_timed(recording));
	const uint64_t end = MAX(start, recording_clock(recording, count));
	struct typed_time typed;

	if (!parse_time(text, &typed, error))
		return false;
	if (!start)
		return fail(error, ERROR_USAGE,
			    _("this recording has no times; use \"goto\" with an event number"));

	uint64_t time = typed.amount;

	if (typed.base == TIME_FROM_START)
		time = start + MIN(typed.amount, end - start);
	else if (typed.base == TIME_FROM_END)
		time = end - MIN(typed.amount, end - start);
	else if (typed.base == TIME_SHARE)
		time = start +
		       (uint64_t)((long double)(end - start) * MIN(typed.amount / 1e11L, 1));
	else if (time < start)
		session_remark(
			session,
			g_strdup(_(
				"that is before the first timed event; +TIME counts from there")));

	const event_id event = recording_event_at(recording, time);

	*out = CLAMP(event, 1, count);
	return true;
}

bool lookup_rules(const char *text, enum rules_id *out, GError **error)
{
	const int rules = parse_word(text, rules_names, error);

	if (rules >= 0)
		*out = rules;
	return rules >= 0;
}
