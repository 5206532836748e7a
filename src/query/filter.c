#include "config.h"

#include "base/error.h"
#include "base/i18n.h"
#include "query/describe.h"
#include "query/filter.h"
#include "query/parse.h"

enum field {
	FIELD_KIND,
	FIELD_PID,
	FIELD_TID,
	FIELD_GROUP,
	FIELD_COMM,
	FIELD_FILE,
	FIELD_ADDRESS,
	FIELD_EVENT,
	FIELD_FIXUP,
	FIELD_ANY_NAME, /* of a bare word */
};

const char *const filter_fields[] = { "kind", "pid",  "tid",   "group", "comm",
				      "file", "addr", "event", "fixup", NULL };

struct choice {
	enum field field;
	uint64_t number;
	char *text;
};

struct term {
	bool negated;
	GArray *choices;
};

struct filter {
	char *text;
	GArray *terms;
};

static void clear_choice(void *choice)
{
	g_free(((struct choice *)choice)->text);
}

static void clear_term(void *term)
{
	g_array_unref(((struct term *)term)->choices);
}

void filter_free(struct filter *filter)
{
	if (!filter)
		return;
	g_array_unref(filter->terms);
	g_free(filter->text);
	g_free(filter);
}

const char *filter_text(const struct filter *filter)
{
	return filter->text;
}

static int parse_kind(const char *text, GError **error)
{
	if (!g_ascii_strcasecmp(text, "mmap") || !g_ascii_strcasecmp(text, "mmap2"))
		return EVENT_MAP;
	return parse_word(text, event_words, error);
}

/* The thread of "812/813", which is how mapview and perf print one; or NULL. */
static const char *thread_in(const char *text)
{
	const size_t digits = strspn(text, "0123456789");

	return digits && text[digits] == '/' && g_ascii_isdigit(text[digits + 1])
		       ? text + digits + 1
		       : NULL;
}

static enum field field_of_bare_word(const char *text)
{
	uint64_t number;

	if (parse_kind(text, NULL) >= 0)
		return FIELD_KIND;
	if (parse_count(thread_in(text) ?: text, &number))
		return FIELD_PID;
	return g_str_has_prefix(text, "0x") && parse_hex(text, &number) ? FIELD_ADDRESS
									: FIELD_ANY_NAME;
}

static bool parse_choice(const char *text, struct choice *choice, GError **error)
{
	int index = 0;

	if ((choice->field == FIELD_PID || choice->field == FIELD_TID) && thread_in(text)) {
		choice->field = FIELD_TID;
		text = thread_in(text);
	}
	switch (choice->field) {
	case FIELD_KIND:
		index = parse_kind(text, error);
		break;
	case FIELD_FIXUP:
		index = parse_word(text, fixup_words + 1, error);
		break;
	case FIELD_PID:
	case FIELD_TID:
	case FIELD_GROUP:
		return parse_count(text + (choice->field == FIELD_GROUP && *text == 'g'),
				   &choice->number) ||
		       fail(error, ERROR_USAGE, _("\"%s\" is no number"), text);
	case FIELD_ADDRESS:
		return parse_hex(text, &choice->number) ||
		       fail(error, ERROR_USAGE, _("\"%s\" is no address in hex"), text);
	default:
		choice->text = g_strdup(text);
		break;
	}
	choice->number = index + (choice->field == FIELD_FIXUP);
	return index >= 0;
}

static bool parse_term(struct filter *filter, const char *text, GError **error)
{
	const char *equals = strchr(text, '=');
	const bool unequal = equals && equals > text && equals[-1] == '!';
	const bool leading_not = *text == '!' && !unequal;
	const struct term term = { unequal || leading_not,
				   g_array_new(FALSE, FALSE, sizeof(struct choice)) };
	int field = -1;

	g_array_set_clear_func(term.choices, clear_choice);
	g_array_append_val(filter->terms, term);
	text += leading_not;
	if (equals) {
		g_autofree char *name = g_strndup(text, equals - unequal - text);

		field = parse_word(name, filter_fields, error);
		if (field < 0)
			return false;
		text = equals + 1 + (equals[1] == '=');
	}
	if (!*text)
		return fail(error, ERROR_USAGE,
			    _("a term of the filter has no value; type it as in pid=812"));

	g_auto(GStrv) values = g_strsplit(text, ",", -1);

	for (char **value = values; *value; value++) {
		struct choice choice = { .field = equals ? (enum field)field
							 : field_of_bare_word(*value) };

		if (!parse_choice(*value, &choice, error))
			return false;
		g_array_append_val(term.choices, choice);
	}
	return true;
}

/* Closes up "pid = 812", "pid 812" and "map, exec", so that each term is one word. */
static char *join_terms(const char *text)
{
	g_autofree char *fields = g_strjoinv("|", (char **)filter_fields);
	g_autofree char *pattern = g_strdup_printf("^(%s) (?=[^=!])", fields);
	g_autoptr(GRegex) spaces = g_regex_new(" ?(!=|==?|,) ?", G_REGEX_RAW, 0, NULL);
	g_autoptr(GRegex) first_field =
		g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autofree char *closed = g_regex_replace(spaces, text, -1, 0, "\\1", 0, NULL);

	return g_regex_replace(first_field, closed, -1, 0, "\\1=", 0, NULL);
}

struct filter *filter_parse(const char *text, GError **error)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *joined = join_terms(valid);
	g_auto(GStrv) words = NULL;

	if (!joined || !g_shell_parse_argv(joined, NULL, &words, NULL)) {
		fail(error, ERROR_USAGE,
		     _("the filter is empty, or has a quote that is not closed"));
		return NULL;
	}

	struct filter *filter = g_new0(struct filter, 1);

	filter->text = g_strdup(text);
	filter->terms = g_array_new(FALSE, FALSE, sizeof(struct term));
	g_array_set_clear_func(filter->terms, clear_term);
	for (char **word = words; *word; word++) {
		if (g_ascii_strcasecmp(*word, "and") != 0 && !parse_term(filter, *word, error)) {
			filter_free(filter);
			return NULL;
		}
	}
	return filter;
}

static bool contains(const char *name, const char *part)
{
	return name && strcasestr(name, part);
}

/* A hole names no file, but it is about the one that it removed. */
static bool touches_file(const struct model *model, event_id event, const char *part)
{
	const map_id id = model_event_map(model, event);
	const struct map *map = model_map(model, id);

	return id && contains(describe_map_name(model, map_is_hole(map) ? map->victim : id), part);
}

static bool touches_address(const struct model *model, event_id event, uint64_t address)
{
	if (model_event_kind(model, event) == EVENT_SAMPLE) {
		struct record record;

		recording_read(model_recording(model), event, &record);
		return record.type == PERF_RECORD_SAMPLE &&
		       (record.sample.ip == address || record.sample.addr == address);
	}
	for (map_id id = model_event_map(model, event);
	     id && id <= model_totals(model)->maps && model_map(model, id)->event == event; id++)
		if (model_map(model, id)->start <= address && address < model_map(model, id)->end)
			return true;
	return false;
}

static bool is_of_perf_event(const struct model *model, event_id event, const char *part)
{
	struct record record;

	recording_read(model_recording(model), event, &record);
	return record.type == PERF_RECORD_SAMPLE && contains(record.attr->name, part);
}

static bool matches(const struct choice *choice, const struct model *model, event_id event)
{
	const struct phase *phase = model_event_phase(model, event);

	switch (choice->field) {
	case FIELD_KIND:
		return choice->number == EVENT_KINDS
			       ? !fixup_is_harmless(model_event_fixup(model, event))
			       : choice->number == model_event_kind(model, event);
	case FIELD_PID:
		return phase->task &&
		       (uint64_t)model_task(model, phase->task)->pid == choice->number;
	case FIELD_TID:
		return phase->task &&
		       (uint64_t)model_task(model, phase->task)->tid == choice->number;
	case FIELD_GROUP:
		return phase->group == choice->number;
	case FIELD_COMM:
		return contains(phase->comm, choice->text);
	case FIELD_FILE:
		return touches_file(model, event, choice->text);
	case FIELD_ADDRESS:
		return touches_address(model, event, choice->number);
	case FIELD_EVENT:
		return is_of_perf_event(model, event, choice->text);
	case FIELD_FIXUP:
		return model_event_fixup(model, event) == choice->number;
	case FIELD_ANY_NAME:
		return contains(phase->comm, choice->text) ||
		       touches_file(model, event, choice->text);
	}
	return false;
}

bool filter_passes(const struct filter *filter, const struct model *model, event_id event)
{
	for (unsigned i = 0; filter && i < filter->terms->len; i++) {
		const struct term *term = &g_array_index(filter->terms, struct term, i);
		bool any = false;

		for (unsigned j = 0; j < term->choices->len && !any; j++)
			any = matches(&g_array_index(term->choices, struct choice, j), model,
				      event);
		if (any == term->negated)
			return false;
	}
	return true;
}
