#include "config.h"

#include <event-parse.h>

#include "base/i18n.h"
#include "base/text.h"
#include "perfdata/tracing.h"
#include "query/describe.h"
#include "query/effect.h"

static void append_span(GString *out, struct span span)
{
	text_append(out, span.text, span.length);
}

static void append_range(GString *out, uint64_t start, uint64_t length)
{
	text_append_hex(out, start);
	g_string_append_c(out, '+');
	text_append_hex(out, length);
	g_string_append_c(out, ' ');
}

static void append_map(GString *out, const struct model *model, event_id event,
		       const struct map_record *map)
{
	const map_id made = model_event_map(model, event);

	append_range(out, map->start, map->length);
	text_append(out, describe_perms(map->perms), 4);
	g_string_append_c(out, ' ');
	if (model_map(model, made)->file)
		g_string_append(out, describe_map_name(model, made));
	else
		append_span(out, map->path);
}

static void append_sample(GString *out, struct model *model, struct symbols *symbols,
			  event_id event, const struct record *record)
{
	const struct location location = sample_instruction(model, event, record);
	const struct name name = symbols_name(symbols, model, &location);

	text_append_hex(out, location.address);
	g_string_append_c(out, ' ');
	if (name.text) {
		name_append(out, &name);
		g_string_append_c(out, ' ');
	}
	g_string_append(out, describe_map_name(model, location.piece.map));
}

static void append_field(GString *out, struct tep_format_field *field, struct cursor raw)
{
	uint64_t value;

	if (g_str_has_prefix(field->name, "__") || (field->flags & TEP_FIELD_IS_ARRAY) ||
	    !tracing_read_field(field, raw, &value))
		return;

	const bool is_error = !strcmp(field->name, "ret") && (int64_t)value < 0;

	g_string_append_c(out, ' ');
	g_string_append(out, field->name);
	g_string_append(out, is_error ? "=-0x" : "=0x");
	text_append_hex(out, is_error ? -value : value);
}

static void append_call(GString *out, const struct model *model, const struct record *record)
{
	struct tep_handle *formats = recording_info(model_recording(model))->tracepoints;
	const struct tep_event *format = tep_find_event(formats, (int)record->attr->raw.config);
	struct sample_extras extras;

	if (!format)
		return;
	sample_parse_extras(record, &extras);
	g_string_append(out, format->name);
	for (struct tep_format_field *field = format->format.fields; field; field = field->next)
		append_field(out, field, extras.raw);
}

void effect_append_detail(GString *out, struct model *model, struct symbols *symbols,
			  event_id event, const struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		if (model_event_kind(model, event) == EVENT_SAMPLE)
			append_sample(out, model, symbols, event, record);
		else
			append_call(out, model, record);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		append_map(out, model, event, &record->map);
		break;
	case PERF_RECORD_COMM:
		append_span(out, record->comm.name);
		break;
	case PERF_RECORD_FORK:
		g_string_append_printf(
			/* TRANSLATORS: the ids of a new task and of the one that created it. */
			out, record->synthesized ? _("%d from %d, synthesized") : _("%d from %d"),
			record->tid, record->task.ptid);
		break;
	case PERF_RECORD_KSYMBOL:
		append_range(out, record->ksymbol.start, record->ksymbol.length);
		append_span(out, record->ksymbol.name);
		break;
	case PERF_RECORD_LOST:
	case PERF_RECORD_LOST_SAMPLES:
		g_string_append_printf(out, ngettext("%s record", "%s records", record->lost),
				       text_count(record->lost).text);
		break;
	default:
		break;
	}
}

/* @format has one %s. Most events have an effect, and printf would take most of their time. */
static void append_naming(GString *out, const char *format, const struct model *model, map_id map)
{
	const char *place = strstr(format, "%s");

	if (!place)
		return;
	text_append(out, format, place - format);
	describe_map_briefly(out, model, map);
	g_string_append(out, place + strlen("%s"));
}

static const char *fixup_format(const struct map *map)
{
	const bool keeps_some = map->kept_before || map->kept_after;

	if (map->cause == MAP_NOT_FORKED)
		/* TRANSLATORS: in this and the next five, keep exactly one plain %s, which is a
		 * map. */
		return _("keeps %s from the child");
	if (map->kept_before && map->kept_after)
		return _("splits %s in two");
	if (map_is_hole(map))
		return keeps_some ? _("unmaps part of %s") : _("unmaps %s");
	return keeps_some ? _("covers part of %s") : _("covers %s");
}

static void append_change(GString *out, const struct model *model, map_id id)
{
	const struct map *map = model_map(model, id);
	const unsigned others = map->victims - 1;

	if (map->cause == MAP_MOVED) {
		/* TRANSLATORS: keep exactly one plain %s, which is a map. An address follows. */
		append_naming(out, _("remaps %s to "), model, id);
		text_append_hex(out, map->start);
		if (!map->victims || map->fixup == FIXUP_MERGE)
			return;
		g_string_append(out, ", ");
	} else if (!map->victims) {
		g_string_append(out, _("adds a map"));
		return;
	}
	append_naming(out, fixup_format(map), model, map->victim);
	if (others)
		g_string_append_printf(
			out, ngettext(" and %u more map", " and %u more maps", others), others);
	if (map->fixup != FIXUP_REPLACEMENT && map->fixup != FIXUP_UNMAP) {
		g_string_append(out, " (");
		g_string_append(out, describe_fixup_kind(map->fixup));
		g_string_append_c(out, ')');
	}
}

static void append_changes(GString *out, const struct model *model, event_id event)
{
	enum {
		CHANGES_SHOWN = 3
	};
	const map_id first = model_event_map(model, event);

	for (map_id id = first;
	     id && id <= model_totals(model)->maps && model_map(model, id)->event == event; id++) {
		if (id > first)
			g_string_append(out, "; ");
		if (id - first == CHANGES_SHOWN) {
			g_string_append(out, "...");
			return;
		}
		append_change(out, model, id);
	}
}

static void append_fork(GString *out, const struct model *model, event_id event)
{
	const struct phase *phase = model_event_phase(model, event);
	const struct group *group = model_group(model, phase->group);

	if (model_task(model, phase->task)->born != event)
		g_string_append(out, _("names the parent"));
	else if (group->born != event || group->task != phase->task)
		g_string_append_printf(out, _("shares group %u"), phase->group);
	else if (group->origin == GROUP_CLONED)
		g_string_append_printf(
			out, ngettext("clones %s map", "clones %s maps", group->inherited),
			text_count(group->inherited).text);
	else
		g_string_append(out, _("clones nothing"));
}

static void append_comm(GString *out, struct model *model, event_id event)
{
	const struct phase *phase = model_event_phase(model, event);
	const struct phase *before = model_phase(model, phase->previous);
	const struct group *group = model_group(model, phase->group);
	const bool drops = group->origin == GROUP_EXEC && group->born == event;

	if (phase->since != event)
		return;
	if (phase->cause == PHASE_EXEC)
		g_string_append(out, _("exec"));
	else if (phase->cause == PHASE_INFERRED_EXEC)
		g_string_append(out, _("exec (inferred)"));
	else if (before->comm)
		g_string_append_printf(out, _("renames %s"), before->comm);
	else
		g_string_append(out, _("names the task"));
	if (!drops && model_event_kind(model, event) != EVENT_EXEC)
		return;

	const uint32_t count =
		model_piece_count(model, drops ? group->source : phase->group, event);

	if (count)
		g_string_append_printf(
			out,
			drops ? ngettext(", drops %s map", ", drops %s maps", count)
			      : ngettext(", keeps %s old map", ", keeps %s old maps", count),
			text_count(count).text);
}

void effect_append(GString *out, struct model *model, event_id event, const struct record *record)
{
	const struct phase *phase = model_event_phase(model, event);
	const enum event_kind kind = model_event_kind(model, event);

	if (kind == EVENT_SAMPLE)
		return;
	if (kind == EVENT_LOST && record->lost)
		g_string_append(out, _("maps from before it are doubtful"));
	else if (kind == EVENT_FORK && phase->task)
		append_fork(out, model, event);
	else if ((kind == EVENT_COMM || kind == EVENT_EXEC) && phase->task)
		append_comm(out, model, event);
	else if (kind == EVENT_EXIT && model_task(model, phase->task)->ended == event)
		g_string_append(out, _("ends the task"));
	else
		append_changes(out, model, event);
}
