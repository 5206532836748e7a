#include "config.h"

#include "base/i18n.h"
#include "base/text.h"
#include "query/describe.h"

enum {
	NANOSECONDS = 1000000000,
	DIGITS_MAX = 20,
};

const char *describe_perms(unsigned perms)
{
	static const char texts[][5] = {
		"---p", "r--p", "-w-p", "rw-p", "--xp", "r-xp", "-wxp", "rwxp",
		"---s", "r--s", "-w-s", "rw-s", "--xs", "r-xs", "-wxs", "rwxs",
	};

	return texts[perms % G_N_ELEMENTS(texts)];
}

const char *describe_map_name(const struct model *model, map_id map)
{
	const struct file *file = model_file(model, model_map(model, map)->file);

	if (!model_map(model, map)->file)
		return _("no owner");
	if (file->kind == FILE_UNKNOWN)
		return _("unknown");
	if (file->kind == FILE_ANONYMOUS && (!*file->path || !strcmp(file->path, "//anon")))
		return _("anonymous");
	return file->path;
}

void describe_map_briefly(GString *out, const struct model *model, map_id map)
{
	const char *name = describe_map_name(model, map);

	g_string_append(out, name[0] == '/' && *text_basename(name) ? text_basename(name) : name);
}

const char *const fixup_words[] = {
	"all",   "merge",    "protection", "loader",      "jit", "unmap",
	"reuse", "leftover", "burial",     "replacement", NULL,
};

G_STATIC_ASSERT(G_N_ELEMENTS(fixup_words) == FIXUP_KINDS + 1);

const char *describe_fixup_key(enum fixup_kind kind)
{
	return kind ? fixup_words[kind] : NULL;
}

const char *describe_fixup_kind(enum fixup_kind kind)
{
	static const char *const texts[FIXUP_KINDS] = {
		/* TRANSLATORS: this and the next eight are the kinds of fixup. */
		[FIXUP_MERGE] = N_("merge or growth"),
		[FIXUP_PROTECTION] = N_("permission change"),
		[FIXUP_LOADER] = N_("loading"),
		[FIXUP_JIT] = N_("JIT naming"),
		[FIXUP_UNMAP] = N_("unmapping"),
		[FIXUP_REUSE] = N_("likely reuse"),
		[FIXUP_LEFTOVER] = N_("leftover"),
		[FIXUP_BURIAL] = N_("burial by growth"),
		[FIXUP_REPLACEMENT] = N_("replacement"),
	};

	return kind ? _(texts[kind]) : "";
}

const char *const event_words[] = {
	"other", "sample", "map",  "unmap", "remap", "fork", "exec",
	"comm",  "exit",   "lost", "call",  "split", NULL,
};

G_STATIC_ASSERT(G_N_ELEMENTS(event_words) == EVENT_KINDS + 2);

const char *describe_event_key(enum event_kind kind)
{
	return event_words[kind];
}

const char *describe_birth_key(enum task_birth birth)
{
	static const char *const keys[] = {
		[BIRTH_UNSEEN] = "unseen",
		[BIRTH_SYNTHESIZED] = "synthesized",
		[BIRTH_FORK] = "fork",
		[BIRTH_THREAD] = "thread",
	};

	return keys[birth];
}

void describe_task(GString *out, const struct model *model, task_id id, event_id event)
{
	const struct task *task = model_task(model, id);
	const char *comm = model_task_phase(model, id, event)->comm;

	if (task->pid != task->tid)
		g_string_append_printf(out, "%d/", task->pid);
	g_string_append_printf(out, "%d", task->tid);
	if (comm) {
		g_string_append_c(out, ' ');
		text_append_escaped(out, comm);
	}
}

char *task_label(const struct model *model, task_id task, event_id event)
{
	GString *label = g_string_new(NULL);

	describe_task(label, model, task, event);
	return g_string_free(label, FALSE);
}

/*
 * Tables have millions of numbers, and printf would take most of their time. These write backwards.
 */
static inline char *put_digits(char *end, uint64_t number, int at_least)
{
	for (; number >= 100; number /= 100, at_least -= 2) {
		const unsigned pair = number % 100;

		*--end = (char)('0' + pair % 10);
		*--end = (char)('0' + pair / 10);
	}
	for (; number || at_least > 0; number /= 10, at_least--)
		*--end = (char)('0' + number % 10);
	return end;
}

void describe_number(GString *out, uint64_t number)
{
	char text[DIGITS_MAX];
	const char *start = put_digits(text + sizeof text, number, 1);

	text_append(out, start, text + sizeof text - start);
}

void describe_count(GString *out, uint64_t count)
{
	const struct count_text digits = text_count(count);

	text_append(out, digits.text, strlen(digits.text));
}

void describe_time(GString *out, uint64_t nanoseconds)
{
	char text[DIGITS_MAX + 1];
	char *start = put_digits(text + sizeof text, nanoseconds % NANOSECONDS, 9);

	*--start = '.';
	start = put_digits(start, nanoseconds / NANOSECONDS, 1);
	text_append(out, start, text + sizeof text - start);
}

/* With a point in every locale, as times have. */
static void append_scaled(GString *out, uint64_t amount, uint64_t step, const char *const *units)
{
	char number[G_ASCII_DTOSTR_BUF_SIZE];
	double scaled = (double)amount;
	const char *const *unit = units;

	for (; scaled >= (double)step && unit[1]; unit++)
		scaled /= (double)step;
	g_ascii_formatd(number, sizeof number, unit == units ? "%.0f" : "%.1f", scaled);
	g_string_append_printf(out, "%s %s", number, *unit);
}

void describe_duration(GString *out, uint64_t nanoseconds)
{
	append_scaled(out, nanoseconds, 1000, (const char *const[]){ "ns", "us", "ms", "s", NULL });
}

void describe_size(GString *out, uint64_t bytes)
{
	append_scaled(out, bytes, 1024,
		      (const char *const[]){ "B", "KiB", "MiB", "GiB", "TiB", NULL });
}

const char *describe_mode(enum cpu_mode mode)
{
	static const char *const modes[] = {
		[MODE_OTHER] = "other",
		[MODE_KERNEL] = "kernel",
		[MODE_USER] = "user",
		[MODE_GUEST_KERNEL] = "guest-kernel",
		[MODE_GUEST_USER] = "guest-user",
	};

	return modes[mode];
}
