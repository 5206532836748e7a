/* The lines of `who`, for people. */
#include "config.h"

#include <inttypes.h>

#include "base/i18n.h"
#include "base/text.h"
#include "findings/kinds.h"
#include "query/advice.h"
#include "query/describe.h"
#include "query/reports/ownership.h"
#include "query/reports/reports.h"

enum {
	FORKS_SHOWN = 6,
};

struct hex_text hex_text(uint64_t value)
{
	struct hex_text hex;

	g_snprintf(hex.text, sizeof hex.text, "0x%" PRIx64, value);
	return hex;
}

static void separate(GString *out, const char *separator)
{
	if (out->len)
		g_string_append(out, separator);
}

static const struct map *owner_of(const struct ownership *ownership)
{
	return model_map(ownership->model, ownership->location.piece.map);
}

/* "/opt/app r-xp 1000-3000". */
static char *piece_text(const struct model *model, const struct piece *piece)
{
	return g_strdup_printf("%s %s %" PRIx64 "-%" PRIx64, describe_map_name(model, piece->map),
			       describe_perms(model_map(model, piece->map)->perms), piece->start,
			       piece->end);
}

static char *map_text(const struct model *model, map_id id)
{
	const struct piece whole = map_as_piece(model, id);

	return piece_text(model, &whole);
}

static event_id describe_owner(const struct ownership *ownership, GString *out)
{
	if (!ownership->location.piece.map) {
		g_string_append(out, _("none: no recorded map holds this address"));
		return 0;
	}

	g_autofree char *piece = piece_text(ownership->model, &ownership->location.piece);

	if (ownership->samples)
		g_string_append_printf(
			out,
			/* TRANSLATORS: %s is a map, such as "/opt/app r-xp 1000-3000". */
			ngettext("%s, %s sample in this map", "%s, %s samples in this map",
				 ownership->samples),
			piece, text_count(ownership->samples).text);
	else
		g_string_append(out, piece);
	if (ownership->data_samples)
		g_string_append_printf(out,
				       /* TRANSLATORS: follows the description of a map. */
				       ngettext(", %s sample with its data address here",
						", %s samples with their data address here",
						ownership->data_samples),
				       text_count(ownership->data_samples).text);
	return owner_of(ownership)->event;
}

static void describe_forks(const struct ownership *ownership, GString *out)
{
	const GArray *forks = ownership->forks;
	const unsigned skipped = forks->len > FORKS_SHOWN ? forks->len - FORKS_SHOWN : 0;

	if (skipped) {
		separate(out, "; ");
		g_string_append_printf(
			out, ngettext("passed through %u fork", "passed through %u forks", skipped),
			skipped);
	}
	for (unsigned i = forks->len - skipped; i--;) {
		const struct group *group =
			model_group(ownership->model, g_array_index(forks, group_id, i));

		separate(out, "; ");
		g_string_append_printf(out, _("inherited by %d at #%u"),
				       model_task(ownership->model, group->task)->pid, group->born);
	}
}

static event_id describe_origin(const struct ownership *ownership, GString *out)
{
	const struct model *model = ownership->model;
	const map_id id = ownership->location.piece.map;
	const struct map *first = model_map(model, model_map_source(model, id));

	if (!id)
		return 0;

	const task_id origin = model_map_origin(model, id);
	g_autofree char *task = origin ? task_label(model, origin, first->event) : NULL;

	if (!task)
		/* TRANSLATORS: in these, %s is a process, such as "812 make". */
		g_string_append_printf(out, _("part of the kernel, listed at #%u"), first->event);
	else if (first->cause == MAP_SNAPSHOT)
		g_string_append_printf(out, _("already mapped in %s when it was listed at #%u"),
				       task, first->event);
	else if (first->cause == MAP_CLOSING)
		g_string_append_printf(out, _("found in %s when recording ended, at #%u"), task,
				       first->event);
	else
		g_string_append_printf(out, _("mapped by %s at #%u"), task, first->event);
	if (first != owner_of(ownership)) {
		separate(out, "; ");
		g_string_append_printf(out, _("moved here by mremap at #%u"),
				       owner_of(ownership)->event);
	}
	describe_forks(ownership, out);
	return first->event;
}

static event_id describe_covered(const struct ownership *ownership, GString *out)
{
	const struct fixup *covered = &ownership->covered;
	const struct map *owner = owner_of(ownership);

	if (!covered->victim.map)
		return 0;

	const event_id event = model_map(ownership->model, covered->victim.map)->event;
	const int kept =
		(covered->victim.start < owner->start) + (covered->victim.end > owner->end);
	g_autofree char *piece = piece_text(ownership->model, &covered->victim);

	g_string_append_printf(out,
			       /* TRANSLATORS: a map, the event that made it, and a kind of fixup
				  such as "replacement". */
			       kept == 2   ? _("%s from #%u, leaving it in two pieces (%s)")
			       : kept == 1 ? _("%s from #%u, in part (%s)")
					   : _("%s from #%u, all of it (%s)"),
			       piece, event, describe_fixup_kind(covered->kind));
	return event;
}

static event_id describe_views(const struct ownership *ownership, GString *out)
{
	for (unsigned i = 0; i < ownership->views->len; i++) {
		const struct file_view *view =
			&g_array_index(ownership->views, struct file_view, i);

		separate(out, ", ");
		g_string_append_printf(out, "%s %s", hex_text(view->address).text,
				       describe_perms(view->perms));
	}
	return 0;
}

static event_id describe_cause(const struct ownership *ownership, GString *out)
{
	if (!ownership->gap.kind)
		return 0;

	const struct kind *kind = kind_get(ownership->gap.kind);

	g_string_append(out, _(kind->cause));
	if (kind->remedy)
		g_string_append_printf(out, " %s", _(kind->remedy));
	return ownership->gap.proof;
}

static event_id describe_previous(const struct ownership *ownership, GString *out)
{
	const struct tenure *tenure = &ownership->previous;

	if (!tenure->map)
		return 0;

	g_autofree char *map = map_text(ownership->model, tenure->map);

	g_string_append_printf(out,
			       tenure->end == TENURE_EXEC
				       ? _("%s, from #%u until the exec at #%u")
				       : _("%s, from #%u until it was unmapped at #%u"),
			       map, model_map(ownership->model, tenure->map)->event, tenure->until);
	return tenure->until;
}

static event_id describe_neighbour(const struct ownership *ownership, const struct piece *piece,
				   GString *out)
{
	const uint64_t address = ownership->location.address;

	if (!piece->map)
		return 0;

	g_autofree char *text = piece_text(ownership->model, piece);

	g_string_append_printf(
		out,
		/* TRANSLATORS: a map, and a distance in bytes such as 0x1f00. */
		piece->start < address ? _("%s, which ends %s below")
				       : _("%s, which starts %s above"),
		text,
		hex_text(piece->start < address ? address - piece->end : piece->start - address)
			.text);
	return model_map(ownership->model, piece->map)->event;
}

static event_id describe_below(const struct ownership *ownership, GString *out)
{
	return describe_neighbour(ownership, &ownership->below, out);
}

static event_id describe_above(const struct ownership *ownership, GString *out)
{
	return describe_neighbour(ownership, &ownership->above, out);
}

static event_id describe_later(const struct ownership *ownership, GString *out)
{
	const event_id event = model_map(ownership->model, ownership->later)->event;
	g_autofree char *map =
		ownership->later ? map_text(ownership->model, ownership->later) : NULL;

	if (map)
		g_string_append_printf(out, _("%s, from #%u"), map, event);
	return event;
}

static event_id describe_elsewhere(const struct ownership *ownership, GString *out)
{
	const struct model *model = ownership->model;
	const event_id event = model_map(model, ownership->elsewhere)->event;

	if (!ownership->elsewhere)
		return 0;

	const task_id origin = model_map_origin(model, ownership->elsewhere);
	g_autofree char *map = map_text(model, ownership->elsewhere);
	g_autofree char *task = task_label(model, origin, event);

	/* TRANSLATORS: a map, and a process such as "812 make". Keep the commands. */
	g_string_append_printf(out, _("%s in %s; \"goto %u\" and \"pid %d\" lead there"), map, task,
			       event, model_task(model, origin)->pid);
	return event;
}

static event_id describe_inferred(const struct ownership *ownership, GString *out)
{
	if (ownership->is_remapped_text)
		g_string_append_printf(
			out, _("remapped text: %s offset %s"),
			describe_map_name(ownership->model, ownership->resolution.name.map),
			hex_text(ownership->resolution.sum.file_offset).text);
	return 0;
}

static event_id describe_symbol(const struct ownership *ownership, GString *out)
{
	const struct resolution *resolution = &ownership->resolution;
	const struct name *name = &resolution->name;

	if (name->text) {
		g_string_append(out, name->text);
		if (name->offset)
			g_string_append_printf(out, "+%s", hex_text(name->offset).text);
		g_string_append_printf(out, " (%s)", trust_text(name->trust));
		if (name->source != SOURCE_PATH)
			/* TRANSLATORS: follows a symbol's name; %s is a path, or "the recording".
			 */
			g_string_append_printf(out, _(", from %s"),
					       resolution->table ?: name_source_text(name->source));
	} else if (name->nameless == NAMELESS_REFUSED) {
		g_string_append(out, _("none: the mapped file was not found"));
	} else if (name->nameless > NAMELESS_REFUSED) {
		g_autofree char *why =
			symbols_explain_nameless(ownership->symbols, ownership->model, name);

		g_string_append(out, why);
	}
	return 0;
}

static event_id describe_other_names(const struct ownership *ownership, GString *out)
{
	const GPtrArray *names = ownership->resolution.other_names;

	for (unsigned i = 0; i < names->len; i++) {
		separate(out, ", ");
		g_string_append(out, names->pdata[i]);
	}
	return 0;
}

static const struct source_frame *frame_at(const struct ownership *ownership, unsigned index)
{
	return &g_array_index(ownership->resolution.frames, struct source_frame, index);
}

static void append_position(GString *out, const struct source_frame *frame)
{
	g_string_append(out, frame->file ?: "?");
	if (frame->line)
		g_string_append_printf(out, ":%u", frame->line);
}

static event_id describe_source(const struct ownership *ownership, GString *out)
{
	if (ownership->resolution.frames->len && frame_at(ownership, 0)->file)
		append_position(out, frame_at(ownership, 0));
	else if (ownership->resolution.no_lines)
		g_string_append(out, ownership->resolution.no_lines);
	return 0;
}

static event_id describe_inlined(const struct ownership *ownership, GString *out)
{
	g_autoptr(GString) function = g_string_new(NULL);
	g_autoptr(GString) position = g_string_new(NULL);

	for (unsigned i = 1; i < ownership->resolution.frames->len; i++) {
		function_append(g_string_truncate(function, 0),
				frame_at(ownership, i - 1)->function ?: "?");
		append_position(g_string_truncate(position, 0), frame_at(ownership, i));

		g_autofree char *line =
			/* TRANSLATORS: an inlined function, and the "file:line" that calls it. */
			g_strdup_printf(_("%s, called at %s"), function->str, position->str);

		separate(out, "\n");
		text_append_escaped(out, line);
	}
	return 0;
}

static event_id describe_file_offset(const struct ownership *ownership, GString *out)
{
	const struct location *location = &ownership->location;
	const struct address_sum *sum = &ownership->resolution.sum;
	const uint64_t start = ownership->is_remapped_text ? ownership->covered.victim.start
							   : location->piece.start;

	if (sum->has_file_offset)
		g_string_append_printf(
			out, _("%s = %s - %s + %s (address - map start + map offset)"),
			hex_text(sum->file_offset).text, hex_text(location->address).text,
			hex_text(start).text,
			hex_text(sum->file_offset - (location->address - start)).text);
	return 0;
}

static event_id describe_elf_address(const struct ownership *ownership, GString *out)
{
	const struct address_sum *sum = &ownership->resolution.sum;

	if (sum->has_segment)
		g_string_append_printf(
			out, _("%s = %s - %s + %s (file offset - offset + address of segment %u)"),
			hex_text(sum->elf_address).text, hex_text(sum->file_offset).text,
			hex_text(sum->segment_offset).text, hex_text(sum->segment_address).text,
			sum->segment);
	return 0;
}

static event_id describe_load_bias(const struct ownership *ownership, GString *out)
{
	if (ownership->resolution.sum.has_segment)
		g_string_append_printf(out, _("%s (address - ELF address)"),
				       hex_text(ownership->resolution.sum.load_bias).text);
	return 0;
}

static event_id describe_file(const struct ownership *ownership, GString *out)
{
	const struct judgement *judgement = ownership->judgement;

	if (!judgement)
		return 0;
	g_string_append(out, judgement->explanation);
	if (judgement->opened && judgement->build_id.size) {
		separate(out, " ");
		g_string_append_printf(out, _("Its build-id is %s."),
				       build_id_text(&judgement->build_id).hex);
	}
	return 0;
}

/* Without a build-id in the record, perf opens the path or its own cache, and checks no more. */
static bool perf_is_misled(const struct ownership *ownership)
{
	const struct judgement *judgement = ownership->judgement;

	return judgement && judgement->build_id_origin != BUILD_ID_OF_RECORD &&
	       (judgement->verdict == VERDICT_DIFFERENT || judgement->verdict == VERDICT_CHANGED);
}

static event_id describe_perf(const struct ownership *ownership, GString *out)
{
	if (!ownership->perf_differs) {
		if (perf_is_misled(ownership))
			g_string_append(
				out, _("the same owner, but may take names from the wrong file"));
	} else if (ownership->perf_has_offset) {
		g_string_append_printf(out, _("%s offset %s"), ownership->perf_path,
				       hex_text(ownership->perf_offset).text);
	} else {
		g_string_append(out, ownership->perf_path ?: "[unknown]");
	}
	return 0;
}

static const char *what_is_unseen(const struct ownership *ownership)
{
	const struct model_totals *totals = model_totals(ownership->model);

	if (model_rules(ownership->model) != RULES_KERNEL)
		return NULL;
	if (ownership_is_last_announced(ownership))
		return _("This is the last announced owner: munmap and mremap were not recorded.");
	if (ownership->location.piece.map || ownership->gap.kind)
		return NULL;
	if (!totals->sees_data_maps)
		return _("Data may lie here: only maps of code were recorded.");
	return totals->sees_remaps ? NULL
				   : _("Memory may have been moved here: mremap was not recorded.");
}

/* A program hardly ever unmaps itself, so there the long remedy would only be in the way. */
static bool is_the_program(const struct ownership *ownership)
{
	const struct model *model = ownership->model;
	const struct group *group =
		model_group(model, model_map_group(model, ownership->location.piece.map));
	map_id first = group->origin == GROUP_EXEC ? group->first_map : 0;

	/* With -d the stack comes before it. */
	if (first && !map_has_file_offset(model, first))
		first = model_map(model, first)->next;
	return first && model_map(model, first)->file == owner_of(ownership)->file;
}

static event_id describe_caveat(const struct ownership *ownership, GString *out)
{
	const char *unseen = what_is_unseen(ownership);

	if (ownership->loss)
		g_string_append_printf(out, _("This is doubtful: records were lost before #%u."),
				       ownership->loss);
	if (ownership->location.inferred) {
		separate(out, "\n");
		g_string_append(out, _("The owner is inferred: it was announced only afterwards."));
	}
	if (!unseen)
		return ownership->loss;
	separate(out, "\n");
	g_string_append(out, unseen);
	if (!is_the_program(ownership))
		g_string_append_printf(out, " %s\n" ADVICE_EXACT_RECORDING,
				       _("This would settle it:"));
	return ownership->loss;
}

event_id ownership_describe(const struct ownership *ownership, enum ownership_line line,
			    GString *out)
{
	static event_id (*const describers[])(const struct ownership *, GString *) = {
		[LINE_OWNER] = describe_owner,
		[LINE_ORIGIN] = describe_origin,
		[LINE_COVERED] = describe_covered,
		[LINE_VIEWS] = describe_views,
		[LINE_CAUSE] = describe_cause,
		[LINE_PREVIOUS] = describe_previous,
		[LINE_BELOW] = describe_below,
		[LINE_ABOVE] = describe_above,
		[LINE_LATER] = describe_later,
		[LINE_ELSEWHERE] = describe_elsewhere,
		[LINE_INFERRED] = describe_inferred,
		[LINE_SYMBOL] = describe_symbol,
		[LINE_OTHER_NAMES] = describe_other_names,
		[LINE_SOURCE] = describe_source,
		[LINE_INLINED] = describe_inlined,
		[LINE_FILE_OFFSET] = describe_file_offset,
		[LINE_ELF_ADDRESS] = describe_elf_address,
		[LINE_LOAD_BIAS] = describe_load_bias,
		[LINE_FILE] = describe_file,
		[LINE_PERF] = describe_perf,
		[LINE_CAVEAT] = describe_caveat,
	};

	return describers[line](ownership, out);
}
