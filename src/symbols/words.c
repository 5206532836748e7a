#include "config.h"

#include "base/i18n.h"
#include "base/text.h"
#include "symbols/download.h"
#include "symbols/state.h"

enum {
	FUNCTION_WIDTH = 64,
};

struct word {
	const char *key;
	const char *text;
};

static const struct word verdicts[] = {
	/* TRANSLATORS: this and the next seven say whether a file on disk is the recorded one. */
	[VERDICT_PROVED] = { "proved", N_("proved") },
	[VERDICT_UNVERIFIED] = { "unverified", N_("unverified") },
	[VERDICT_DIFFERENT] = { "different", N_("different") },
	[VERDICT_CHANGED] = { "changed", N_("changed") },
	[VERDICT_UNRELATED] = { "unrelated", N_("unrelated") },
	[VERDICT_MISSING] = { "missing", N_("missing") },
	[VERDICT_UNREADABLE] = { "unreadable", N_("unreadable") },
	[VERDICT_NOT_ON_DISK] = { "not-on-disk", N_("not on disk") },
};

static const struct word trusts[] = {
	[TRUST_NONE] = { NULL, N_("none") },
	[TRUST_PROVED] = { "proved", N_("proved") },
	[TRUST_UNVERIFIED] = { "unverified", N_("unverified") },
	[TRUST_INFERRED] = { "inferred", N_("inferred") },
	[TRUST_AMBIGUOUS] = { "ambiguous", N_("ambiguous") },
};

static const struct word sources[] = {
	[SOURCE_NONE] = { NULL, N_("none") },
	[SOURCE_PATH] = { "path", N_("the recorded path") },
	[SOURCE_SYMFS] = { "symfs", N_("the --symfs directory") },
	[SOURCE_PROCESS] = { "process", N_("the running process") },
	[SOURCE_CACHE] = { "cache", N_("perf's build-id cache") },
	[SOURCE_DEBUG_FILE] = { "debug-file", N_("a separate debug file") },
	[SOURCE_DEBUGINFOD] = { "debuginfod", N_("a debuginfod server") },
	[SOURCE_RUNNING_KERNEL] = { "running-kernel", N_("the running kernel") },
	[SOURCE_PERF_MAP] = { "perf-map", N_("a perf map file") },
	[SOURCE_RECORD] = { "record", N_("the recording") },
};

const char *verdict_key(enum verdict verdict)
{
	return verdicts[verdict].key;
}

const char *verdict_text(enum verdict verdict)
{
	return _(verdicts[verdict].text);
}

const char *trust_key(enum trust trust)
{
	return trusts[trust].key;
}

const char *trust_text(enum trust trust)
{
	return _(trusts[trust].text);
}

const char *name_source_key(enum name_source source)
{
	return sources[source].key;
}

const char *name_source_text(enum name_source source)
{
	return _(sources[source].text);
}

const char *nameless_key(enum nameless nameless)
{
	static const char *const keys[] = {
		[NAMELESS_NO_OWNER] = "no-owner",     [NAMELESS_NO_FILE] = "no-file",
		[NAMELESS_REFUSED] = "refused",       [NAMELESS_NOT_ELF] = "not-elf",
		[NAMELESS_NO_SYMBOL] = "no-symbol",   [NAMELESS_NO_PERF_MAP] = "no-perf-map",
		[NAMELESS_NOT_LISTED] = "not-listed",
	};

	return keys[nameless];
}

/* Past the bracket that closes the one at @open; NULL if none does. */
static const char *skip_arguments(const char *open)
{
	unsigned depth = 0;

	for (const char *at = open; *at; at++) {
		depth += *at == '<';
		if (*at == '>' && at[-1] != '-' && !--depth)
			return at + 1;
	}
	return NULL;
}

void function_append(GString *out, const char *function)
{
	const char *pending = function;

	for (const char *at = strlen(function) > FUNCTION_WIDTH ? function : ""; *at; at++) {
		/* Only after a name: Rust's <T as Trait> and Java's <init> are no arguments. */
		const bool opens = *at == '<' && at > function &&
				   (g_ascii_isalnum(at[-1]) || strchr("_)", at[-1])) &&
				   !(at - function >= 8 && !strncmp(at - 8, "operator", 8));
		const char *after = opens ? skip_arguments(at) : at + 1;

		if (!after)
			break;
		if (opens) {
			g_string_append_len(out, pending, at - pending);
			g_string_append(out, "<...>");
			pending = after;
		}
		at = after - 1;
	}
	g_string_append(out, pending);
}

void name_append(GString *out, const struct name *name)
{
	if (!name->text)
		return;
	function_append(out, name->text);
	if (name->offset) {
		text_append(out, "+0x", 3);
		text_append_hex(out, name->offset);
	}
	if (name->trust >= TRUST_INFERRED)
		g_string_append_printf(out, " (%s)", trust_text(name->trust));
}

static char *explain_perf_map(const struct perf_map_status *file)
{
	switch (file->state) {
	case PERF_MAP_MISSING:
		return g_strdup_printf(_("A runtime names such code in %s, which does not exist. "
					 "--perf-map gives another file."),
				       file->path);
	case PERF_MAP_UNREADABLE:
		return g_strdup_printf(_("A runtime names such code in %s, which cannot be read."),
				       file->path);
	case PERF_MAP_STALE:
		return g_strdup_printf(_("%s belongs to another process with that pid. --perf-map "
					 "gives the right file."),
				       file->path);
	case PERF_MAP_READ:
		break;
	}
	if (!file->bad_lines)
		return g_strdup_printf(_("%s does not list this address."), file->path);
	return g_strdup_printf(
		ngettext("%s does not list this address; %zu line of it is not START SIZE NAME.",
			 "%s does not list this address; %zu lines of it are not START SIZE NAME.",
			 file->bad_lines),
		file->path, file->bad_lines);
}

char *symbols_explain_nameless(struct symbols *symbols, struct model *model,
			       const struct name *name)
{
	if (name->nameless == NAMELESS_NOT)
		return g_strdup("");
	if (name->nameless == NAMELESS_NO_OWNER)
		return g_strdup(_("No map holds this address."));
	if (name->nameless == NAMELESS_NO_PERF_MAP || name->nameless == NAMELESS_NOT_LISTED)
		return explain_perf_map(&symbols_perf_map_of(symbols, model, name->map)->status);

	const struct judgement *judgement = symbols_judge_map(symbols, model, name->map);

	if (name->nameless == NAMELESS_NOT_ELF)
		return g_strdup_printf(_("%s is not an ELF file."), judgement->opened);
	if (name->nameless != NAMELESS_NO_SYMBOL)
		return g_strdup(judgement->explanation);

	g_autofree char *reason =
		g_strdup_printf(_("No symbol of %s holds this address; the file may be stripped."),
				judgement->opened);

	return g_strjoin(" ", reason, downloader_problem(symbols->library.downloader), NULL);
}
