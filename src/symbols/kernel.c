/* Judging what the kernel brings: its own code, its modules, and the vdso. */
#include "config.h"

#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "perfdata/buildids.h"
#include "symbols/judge.h"
#include "symbols/kallsyms.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define RUNNING_KALLSYMS "/proc/kallsyms"

static const struct recording_info *info_of(const struct inquiry *inquiry)
{
	return recording_info(model_recording(inquiry->model));
}

static void refuse(const struct inquiry *inquiry, struct lender *lender, const char *why)
{
	lender->judgement.verdict = lender->judgement.on_disk;
	lender_explain(inquiry, lender, "%s", why);
}

/* Where the running kernel is the recorded one, it stands for the file on disk. */
static void accept_running(const struct inquiry *inquiry, struct lender *lender, const char *path,
			   struct binary *binary)
{
	if (lender->judgement.build_id.size)
		lender_explain(inquiry, lender, _("The running kernel is the recorded one."));
	else
		lender_explain(inquiry, lender,
			       _("The recording was made here, since the running kernel booted."));
	lender_accept(inquiry, lender, SOURCE_RUNNING_KERNEL, path, binary);
	lender->judgement.on_disk = lender->judgement.verdict;
}

void judge_vdso(const struct inquiry *inquiry, struct lender *out)
{
	const bool is_64_bit = inquiry_map(inquiry)->start > UINT32_MAX;
	struct binary *own = shelf_own_vdso(inquiry->library->shelf);
	const struct build_id *id = &out->judgement.build_id;

	/* A 64-bit kernel has another one for 32-bit processes. */
	out->path = is_64_bit ? "[vdso]" : "[vdso32]";
	lender_expect(inquiry, out->path, out);
	if (!id->size && !(info_of(inquiry)->arch && strstr(info_of(inquiry)->arch, "64")))
		lender_expect(inquiry, out->path = "[vdso]", out);
	out->judgement.on_disk = VERDICT_MISSING;
	if (own && own->is_64_bit == is_64_bit &&
	    (id->size ? build_id_matches(id, &own->build_id)
		      : scene_is_this_boot(inquiry->scene))) {
		accept_running(inquiry, out, own->path, own);
		return;
	}

	struct binary *cached = lender_cached(inquiry, out, "vdso");

	if (!lender_accept_match(inquiry, out, SOURCE_CACHE,
				 cached && cached->is_64_bit == is_64_bit ? cached : NULL))
		refuse(inquiry, out,
		       _("The recorded vdso is neither this process's nor in perf's cache."));
}

/* The map's name ends in a symbol, and its offset is that symbol's address on the recorded boot. */
static const char *reference_symbol(const struct inquiry *inquiry)
{
	const char *bracket = strchr(inquiry_file(inquiry)->path, ']');

	return bracket && bracket[1] ? bracket + 1 : "_text";
}

/* Each boot may put the kernel somewhere else. */
static bool take_kallsyms(const struct inquiry *inquiry, struct lender *lender, const char *path,
			  bool may_have_moved)
{
	const uint64_t recorded = inquiry_map(inquiry)->offset;
	const uint64_t listed = path ? kallsyms_address(path, reference_symbol(inquiry)) : 0;

	if (!listed || !recorded || (listed != recorded && !may_have_moved))
		return false;
	lender->kallsyms = g_string_chunk_insert_const(inquiry->strings, path);
	lender->table_shift = recorded - listed;
	return true;
}

static bool is_running_kernel(const struct inquiry *inquiry, const struct build_id *id,
			      const struct build_id *running)
{
	if (!id->size)
		return g_str_has_prefix(inquiry_file(inquiry)->path, KERNEL_NAME) &&
		       scene_is_this_boot(inquiry->scene);
	return build_id_matches(id, running);
}

static struct binary *find_image(struct library *library, const char *release,
				 const struct build_id *id)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	g_autofree char *cached = library_cache_path(library, id, NULL, "elf");
	struct binary *found = library_open_matching(library, cached, id);

	for (size_t i = 0; !found && release && i < G_N_ELEMENTS(places); i++) {
		g_autofree char *path = g_strconcat(library->symfs ?: "", places[i][0], release,
						    places[i][1], NULL);

		found = library_open_matching(library, path, id);
	}
	return found ?: library_debug_file(library, id);
}

struct binary *kernel_image(const struct inquiry *inquiry, const struct lender *lender,
			    uint64_t *shift)
{
	const struct build_id *id = &lender->judgement.build_id;
	struct binary *image =
		id->size && inquiry_map(inquiry)->offset
			? find_image(inquiry->library, info_of(inquiry)->kernel_release, id)
			: NULL;
	struct symtab *table = image ? contents_table(inquiry->library, image, image->path) : NULL;
	const struct symbol *reference =
		table ? symtab_find(table, reference_symbol(inquiry)) : NULL;

	if (!reference)
		return NULL;
	*shift = inquiry_map(inquiry)->offset - reference->start;
	return image;
}

static bool take_image(const struct inquiry *inquiry, struct lender *lender)
{
	struct binary *image = kernel_image(inquiry, lender, &lender->table_shift);

	return image &&
	       lender_accept_match(inquiry, lender,
				   image->is_downloaded ? SOURCE_DEBUGINFOD : SOURCE_DEBUG_FILE,
				   image);
}

/* The copy that perf record made is read in a fraction of the time, if it is whole. */
static void prefer_copy(const struct inquiry *inquiry, struct lender *lender, const char *path)
{
	struct lender trial = *lender;

	if (take_kallsyms(inquiry, &trial, path, true) &&
	    kallsyms_reaches(path, inquiry_map(inquiry)->end - trial.table_shift))
		*lender = trial;
}

bool judge_kernel_by_kallsyms(const struct inquiry *inquiry, struct lender *out)
{
	const char *path = inquiry_file(inquiry)->path;
	g_autofree char *key = g_strndup(path, strcspn(path, "]") + 1);
	const struct build_id *id = &out->judgement.build_id;

	out->path = g_string_chunk_insert_const(inquiry->strings, key);
	lender_expect(inquiry, key, out);

	const struct build_id running = build_id_of_notes("/sys/kernel/notes");
	const bool is_running = is_running_kernel(inquiry, id, &running);
	/* Any earlier perf record on this kernel left a copy, even if this one has no build-id. */
	g_autofree char *cached =
		library_cache_path(inquiry->library, is_running ? &running : id, NULL, "kallsyms");

	out->judgement.on_disk = is_running ? VERDICT_UNREADABLE : VERDICT_MISSING;
	if (is_running && take_kallsyms(inquiry, out, RUNNING_KALLSYMS, id->size)) {
		prefer_copy(inquiry, out, cached);
		accept_running(inquiry, out, out->kallsyms, NULL);
	} else if (id->size && take_kallsyms(inquiry, out, cached, true)) {
		lender_accept(inquiry, out, SOURCE_CACHE, cached, NULL);
		lender_explain_match(inquiry, out, cached);
	}
	return out->kallsyms;
}

void judge_kernel(const struct inquiry *inquiry, struct lender *out)
{
	if (judge_kernel_by_kallsyms(inquiry, out) || take_image(inquiry, out))
		return;

	const bool is_running = out->judgement.on_disk == VERDICT_UNREADABLE;

	refuse(inquiry, out,
	       is_running && !kallsyms_address(RUNNING_KALLSYMS, reference_symbol(inquiry))
		       ? _("/proc/kallsyms hides its addresses from this user.")
		       : _("The recorded kernel is not known to be the running one, and "
			   "perf's cache has no symbols for it."));
}

/* As kallsyms spells it, from "[name]" or "/lib/modules/.../name.ko.xz". */
static const char *module_name(const struct inquiry *inquiry)
{
	const char *path = inquiry_file(inquiry)->path;
	const char *base = text_basename(path + (*path == '['));
	g_autofree char *name = g_strdelimit(g_strndup(base, strcspn(base, ".]")), "-", '_');

	return g_string_chunk_insert_const(inquiry->strings, name);
}

/* Modules move each time that they are loaded. 0 if it is not, or addresses are hidden. */
static uint64_t running_module_address(const char *name)
{
	struct disk_status status;
	g_autoptr(GString) list = disk_read("/proc/modules", &status);
	g_auto(GStrv) lines = g_strsplit(list ? list->str : "", "\n", -1);

	for (char **line = lines; *line; line++) {
		const char *address = strstr(*line, " 0x");

		if (address && g_str_has_prefix(*line, name) && (*line)[strlen(name)] == ' ')
			return g_ascii_strtoull(address, NULL, 16);
	}
	return 0;
}

static bool is_running_module(const struct inquiry *inquiry, const struct build_id *id,
			      const char *name)
{
	if (!id->size)
		return scene_is_this_boot(inquiry->scene);

	g_autofree char *notes = g_strdup_printf("/sys/module/%s/notes/.note.gnu.build-id", name);
	const struct build_id running = build_id_of_notes(notes);

	return build_id_matches(id, &running);
}

static bool take_module_file(const struct inquiry *inquiry, struct lender *lender)
{
	struct library *library = inquiry->library;
	const struct build_id *id = &lender->judgement.build_id;
	g_autofree char *path = g_build_filename(library->symfs ?: "/", lender->path, NULL);

	if (lender_accept_match(inquiry, lender, library->symfs ? SOURCE_SYMFS : SOURCE_PATH,
				id->size ? library_open_matching(library, path, id) : NULL))
		lender->judgement.on_disk = lender->judgement.verdict;
	else if (!lender_accept_match(inquiry, lender, SOURCE_CACHE,
				      lender_cached(inquiry, lender, "elf")) &&
		 !lender_accept_match(inquiry, lender, SOURCE_DEBUG_FILE,
				      library_debug_file(library, id)))
		return false;
	lender->table_shift = inquiry_map(inquiry)->start;
	return true;
}

void judge_module(const struct inquiry *inquiry, struct lender *out)
{
	out->module = module_name(inquiry);
	out->path = g_string_chunk_insert_const(inquiry->strings, inquiry_file(inquiry)->path);
	lender_expect(inquiry, out->path, out);
	out->judgement.on_disk = VERDICT_MISSING;

	const uint64_t start = inquiry_map(inquiry)->start;
	const uint64_t running = is_running_module(inquiry, &out->judgement.build_id, out->module)
					 ? running_module_address(out->module)
					 : 0;

	if (running && (running == start || out->judgement.build_id.size)) {
		out->kallsyms = RUNNING_KALLSYMS;
		out->table_shift = start - running;
		accept_running(inquiry, out, RUNNING_KALLSYMS, NULL);
	} else if (!take_module_file(inquiry, out)) {
		refuse(inquiry, out,
		       _("The recorded module is not known to be loaded, and no file with its "
			 "build-id was found."));
	}
}
