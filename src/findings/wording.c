#include "config.h"

#include <inttypes.h>

#include "base/i18n.h"
#include "base/text.h"
#include "findings/kinds.h"
#include "findings/wording.h"
#include "symbols/symbols.h"

enum {
	NAMED_MAX = 3,
};

struct draft {
	struct survey *survey;
	struct model *model;
	struct symbols *symbols;
	const struct toll *toll;
	const struct finding *finding;
	GPtrArray *processes; /* of struct heap: those to name, largest first */
	GPtrArray *culprits;
	GString *text;
};

static G_GNUC_PRINTF(2, 3) void say(const struct draft *draft, const char *format, ...)
{
	va_list arguments;

	if (draft->text->len)
		g_string_append_c(draft->text, ' ');
	va_start(arguments, format);
	g_string_append_vprintf(draft->text, format, arguments);
	va_end(arguments);
}

static const struct strike *example(const GPtrArray *heaps)
{
	return &((const struct heap *)heaps->pdata[0])->first;
}

static void say_count(const struct draft *draft, const char *format, uint64_t count)
{
	if (count)
		say(draft, format, text_count(count).text);
}

static void say_gaps(const struct draft *draft)
{
	const uint64_t instructions = draft->toll->parts[PART_INSTRUCTION];
	const uint64_t chains = draft->toll->parts[PART_FRAME];
	const uint64_t data = draft->toll->parts[PART_DATA];

	say_count(draft,
		  ngettext("%s sampled instruction has no owner.",
			   "%s sampled instructions have no owner.", instructions),
		  instructions);
	say_count(draft,
		  ngettext("%s call chain has a frame that no code owns.",
			   "%s call chains have a frame that no code owns.", chains),
		  chains);
	say_count(
		draft,
		ngettext("%s data address has no owner.", "%s data addresses have no owner.", data),
		data);
}

static void say_extent(const struct draft *draft)
{
	const uint64_t count = draft->toll->count;

	switch (draft->finding->kind) {
	case FINDING_PERF_CLONED:
		say_count(draft,
			  ngettext("perf shows %s map that does not exist.",
				   "perf shows %s maps that do not exist.", count),
			  count);
		break;
	case FINDING_PERF_LEFTOVERS:
		say_count(draft,
			  ngettext("perf keeps %s map of a program that exec replaced.",
				   "perf keeps %s maps of programs that exec replaced.", count),
			  count);
		break;
	case FINDING_ID_REUSE:
		say_count(draft,
			  ngettext("%s task has the id of an earlier one.",
				   "%s tasks have the id of an earlier one.", count),
			  count);
		break;
	case FINDING_FORK_CHURN:
		say_count(draft, ngettext("Forks cloned %s map.", "Forks cloned %s maps.", count),
			  count);
		break;
	case FINDING_FIXUP_CHURN:
		say_count(draft,
			  ngettext("A new map overlapped an older one %s time.",
				   "New maps overlapped older ones %s times.", count),
			  count);
		break;
	default:
		if (kind_is_gap(draft->finding->kind))
			say_gaps(draft);
	}
}

static void say_losses(const struct draft *draft)
{
	const uint64_t lost = survey_losses(draft->survey).records;
	const uint64_t doubtful = draft->toll->parts[PART_DOUBT];

	say_count(draft,
		  ngettext("The kernel dropped %s record because the buffer was full.",
			   "The kernel dropped %s records because the buffer was full.", lost),
		  lost);
	say_count(draft,
		  ngettext("That makes the owner of %s later sample doubtful.",
			   "That makes the owners of %s later samples doubtful.", doubtful),
		  doubtful);
}

static void say_damage(const struct draft *draft)
{
	const GPtrArray *warnings = recording_warnings(model_recording(draft->model));

	for (unsigned i = 0; i < MIN(warnings->len, NAMED_MAX); i++)
		say(draft, _("Reading it gave: %s."), (const char *)warnings->pdata[i]);
}

static void say_cut(const struct draft *draft)
{
	const event_id cut = example(draft->processes)->proof;
	struct record record;

	recording_read(model_recording(draft->model), cut, &record);
	say(draft, _("The list for pid %d stops at 0x%" PRIx64 "."), record.pid,
	    record.map.start + record.map.length);
}

/* "a (12), b (3) and 5 more". */
static char *list_heaps(const struct draft *draft, const GPtrArray *heaps)
{
	const struct heaps *all =
		heaps == draft->culprits ? &draft->toll->culprits : &draft->toll->processes;
	const unsigned more = all->list->len - heaps->len;
	GString *list = g_string_new(NULL);

	for (unsigned i = 0; i < heaps->len; i++) {
		const struct heap *heap = heaps->pdata[i];

		if (i)
			g_string_append(list, ", ");
		if (heaps == draft->culprits) {
			g_string_append(list, heap->first.culprit);
		} else {
			const struct finding_share share = finding_share_of(draft->finding, heap);

			g_string_append_printf(list, "%s%s%d", share.comm ?: "",
					       share.comm ? " " : "", share.pid);
		}
		if (heaps->len > 1)
			g_string_append_printf(list, " (%s)", text_count(heap->count).text);
	}
	if (more)
		g_string_append_printf(
			/* TRANSLATORS: ends a list of files or processes. */
			list, ngettext(" and %s more", " and %s more", more),
			text_count(more).text);
	return g_string_free(list, FALSE);
}

static void say_perf_map(const struct draft *draft)
{
	const struct name name = {
		.nameless = NAMELESS_NO_PERF_MAP,
		.map = example(draft->culprits)->map,
	};
	g_autofree char *why = symbols_explain_nameless(draft->symbols, draft->model, &name);

	say(draft, "%s", why);
}

static void say_culprits(const struct draft *draft)
{
	g_autofree char *list = list_heaps(draft, draft->culprits);
	const struct strike *worst = example(draft->culprits);
	const enum finding_kind kind = draft->finding->kind;

	if (kind == FINDING_JIT_NO_SYMBOLS)
		say_perf_map(draft);
	else if (kind == FINDING_BROKEN_UNWIND)
		say(draft, _("The last good frame is in %s."), list);
	else if (kind == FINDING_PERF_WRONG_FILE)
		/* TRANSLATORS: "it" is perf, and %s is a list of files. */
		say(draft, _("It names %s."), list);
	else if (draft->culprits->len > 1 || kind >= FINDING_FILE_ELSEWHERE)
		say(draft, ngettext("File: %s.", "Files: %s.", draft->toll->culprits.list->len),
		    list);

	if (kind == FINDING_FILE_CHANGED || kind == FINDING_FILE_MISSING)
		say(draft, "%s",
		    symbols_judge_map(draft->symbols, draft->model, worst->map)->explanation);
	else if (kind == FINDING_JIT_BURIED)
		say(draft, _("The first of them was buried by #%u."), worst->proof);
	else if (kind == FINDING_PERF_WRONG_FILE && worst->map)
		say(draft, _("The true owner of 0x%" PRIx64 " is %s."), worst->address,
		    file_of(draft->model, worst->map)->path);
}

static void write_message(const struct draft *draft)
{
	const enum finding_kind kind = draft->finding->kind;

	say_extent(draft);
	if (kind != FINDING_LOST || draft->toll->samples > draft->toll->parts[PART_DOUBT])
		say(draft, "%s", _(kind_get(kind)->cause));
	if (kind == FINDING_LOST)
		say_losses(draft);
	else if (kind == FINDING_CUT_SHORT || kind == FINDING_DAMAGED)
		say_damage(draft);
	else if (kind == FINDING_SNAPSHOT_CUT)
		say_cut(draft);
	else if (kind == FINDING_REMAP && draft->toll->parts[PART_INSTRUCTION])
		say(draft, "%s", _("Otherwise an exec or a map was not recorded."));
	if (draft->culprits->len)
		say_culprits(draft);
	if (draft->finding->pid != -1) {
		g_autofree char *list = list_heaps(draft, draft->processes);

		say(draft,
		    ngettext("Process: %s.", "Processes: %s.", draft->toll->processes.list->len),
		    list);
	}
	if (!draft->finding->is_warning && draft->toll->samples &&
	    kind_get(kind)->urgency > URGENCY_NOTE)
		say(draft, "%s", _("Too few samples are affected to distort the profile."));
}

static unsigned runtimes_of(const struct draft *draft)
{
	const GArray *heaps = draft->toll->processes.list;
	unsigned runtimes = 0;

	for (unsigned i = 0; i < heaps->len; i++) {
		const struct heap *heap = &g_array_index(heaps, struct heap, i);
		const group_id group = model_event_phase(draft->model, heap->first.event)->group;

		runtimes |= survey_traits(draft->survey, group)->runtimes;
	}
	return runtimes;
}

static void say_runtime_flags(const struct draft *draft)
{
	static const struct {
		enum runtime runtime;
		const char *advice;
	} flags[] = {
		{ RUNTIME_JITDUMP, N_("The runtime wrote a jitdump file: record with -k 1, and run "
				      "perf inject --jit on the recording.") },
		{ RUNTIME_JVM, N_("Run java with -XX:+UnlockDiagnosticVMOptions "
				  "-XX:+DumpPerfMapAtExit, or use jcmd PID Compiler.perfmap.") },
		{ RUNTIME_NODE, N_("Run node with --perf-basic-prof.") },
		{ RUNTIME_DOTNET, N_("Run .NET with DOTNET_PerfMapEnabled=1.") },
		{ RUNTIME_PYTHON, N_("Run Python 3.12 or later with -X perf.") },
	};
	const unsigned runtimes = runtimes_of(draft);

	for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
		if (runtimes & flags[i].runtime)
			say(draft, "%s", _(flags[i].advice));
	if (!draft->text->len)
		say(draft, "%s", _("Have the runtime write a perf map file."));
}

static void write_remedy(const struct draft *draft)
{
	if (draft->finding->kind == FINDING_LOST && is_written_by(draft->model, PACKAGE)) {
		say(draft, "%s", _("Capture again with --no-tracepoints or a lower --frequency."));
		return;
	}
	if (draft->finding->kind == FINDING_JIT_NO_SYMBOLS)
		say_runtime_flags(draft);
	say(draft, "%s", _(kind_get(draft->finding->kind)->remedy));
	if (draft->finding->kind == FINDING_BROKEN_UNWIND && runtimes_of(draft) & RUNTIME_JVM)
		say(draft, "%s", _("Run java with -XX:+PreserveFramePointer."));
}

static char *write_with(struct draft *draft, void (*write)(const struct draft *))
{
	draft->text = g_string_new(NULL);
	write(draft);
	return g_string_free(draft->text, FALSE);
}

struct finding_share finding_share_of(const struct finding *finding, const struct heap *heap)
{
	const struct task *process = model_task(finding->model, heap->process);
	/* A note's event may be a fork, which precedes the name. */
	const event_id named = finding->samples ? heap->last : UINT32_MAX;

	return (struct finding_share){
		process->pid > 0 ? process->pid : -1, /* 0 stands for any task out of sight */
		model_task_phase(finding->model, heap->process, named)->comm,
		heap->first.event,
		heap->count,
	};
}

void wording_compose(struct survey *survey, struct symbols *symbols, const struct toll *toll,
		     struct finding *finding)
{
	g_autoptr(GPtrArray) processes = heaps_largest(&toll->processes, NAMED_MAX);
	g_autoptr(GPtrArray) culprits = heaps_largest(&toll->culprits, NAMED_MAX);
	struct draft draft = {
		survey, survey_model(survey), symbols, toll, finding, processes, culprits, NULL,
	};
	const struct strike *first = example(processes);

	finding->model = draft.model;
	finding->processes = g_array_ref(toll->processes.list);
	finding->event = first->proof ?: first->event;
	finding->address = first->address;
	finding->samples = toll->samples;
	finding->pid = finding_share_of(finding, processes->pdata[0]).pid;
	finding->message = write_with(&draft, write_message);
	finding->remedy = kind_get(finding->kind)->remedy ? write_with(&draft, write_remedy) : NULL;
}
