#include "config.h"

#include <fnmatch.h>

#include "base/hash.h"
#include "base/text.h"
#include "model/files.h"
#include "model/store.h"

struct file_key {
	struct span path;
	struct file_identity identity;
	enum file_kind given_kind;
	file_id file;
};

static guint hash_key(gconstpointer data)
{
	const struct file_key *key = data;
	struct cursor path = cursor_over(key->path.text, key->path.length, false);
	struct cursor build_id = cursor_over(key->identity.build_id.bytes, BUILD_ID_MAX, false);
	uint64_t hash =
		hash_mix(key->identity.inode, cursor_u64(&build_id) + key->identity.generation);

	while (cursor_left(&path) >= 8)
		hash = hash_mix(hash, cursor_u64(&path));

	uint64_t rest = 0;

	while (cursor_left(&path))
		rest = rest << 8 | cursor_u8(&path);
	return (guint)hash_mix(hash, rest);
}

static inline gboolean keys_equal(gconstpointer first, gconstpointer second)
{
	const struct file_key *a = first;
	const struct file_key *b = second;

	return a->identity.inode == b->identity.inode && a->path.length == b->path.length &&
	       a->identity.generation == b->identity.generation &&
	       a->identity.major == b->identity.major && a->identity.minor == b->identity.minor &&
	       a->given_kind == b->given_kind &&
	       !memcmp(&a->identity.build_id, &b->identity.build_id, sizeof a->identity.build_id) &&
	       !memcmp(a->path.text, b->path.text, a->path.length);
}

GHashTable *files_new_set(void)
{
	return g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
}

static enum file_kind kind_of_path(const char *path)
{
	static const char *const anonymous_prefixes[] = {
		"//anon", "[heap]", "[stack", "[anon", "/dev/zero", "/anon_hugepage", "/SYSV",
	};
	const char *name = text_basename(path);

	for (size_t i = 0; i < G_N_ELEMENTS(anonymous_prefixes); i++)
		if (!*path || g_str_has_prefix(path, anonymous_prefixes[i]))
			return FILE_ANONYMOUS;
	if (!strcmp(path, PATH_UNKNOWN))
		return FILE_UNKNOWN;
	if (g_str_has_prefix(name, "jitted-") && g_str_has_suffix(name, ".so"))
		return FILE_JITTED;
	if (path[0] == '[' || !strcmp(path, "//toolong") || !strcmp(path, "//enomem") ||
	    g_str_has_prefix(path, "anon_inode:"))
		return FILE_SPECIAL;
	return FILE_REGULAR;
}

static enum file_kind kind_of(const char *path, enum file_kind given)
{
	if (given == FILE_MODULE && (g_str_has_prefix(path, "[kernel.kallsyms") ||
				     g_str_has_prefix(path, "[guest.kernel.kallsyms")))
		return FILE_KERNEL;
	return given == FILE_REGULAR ? kind_of_path(path) : given;
}

static struct file_key *add_file(struct model *model, const struct file_key *wanted)
{
	g_autofree char *path = g_strndup(wanted->path.text, wanted->path.length);
	struct file_key *key = g_memdup2(wanted, sizeof *wanted);
	struct file *file = table_add(&model->files, struct file);

	file->path = g_string_chunk_insert_const(model->strings, path);
	file->identity = key->identity;
	file->kind = kind_of(path, key->given_kind);
	key->path = (struct span){ file->path, strlen(file->path) };
	key->file = ++model->totals.files;
	g_hash_table_add(model->file_set, key);
	return key;
}

file_id files_intern(struct model *model, struct span path, const struct file_identity *identity,
		     enum file_kind kind)
{
	const struct file_key wanted = { path, *identity, kind, 0 };
	/* Most maps are of a few libraries, which their inodes tell apart without hashing paths. */
	const struct file_key **recent = &model->recent_files[(identity->inode + path.length) %
							      G_N_ELEMENTS(model->recent_files)];

	if (!*recent || !keys_equal(*recent, &wanted)) {
		*recent = g_hash_table_lookup(model->file_set, &wanted);
		if (!*recent)
			*recent = add_file(model, &wanted);
	}
	return (*recent)->file;
}

file_id files_unknown(struct model *model)
{
	return files_intern(model, (struct span){ PATH_UNKNOWN, strlen(PATH_UNKNOWN) },
			    &(const struct file_identity){ 0 }, FILE_REGULAR);
}

bool files_is_loader(const char *path)
{
	const char *name = text_basename(path);

	if (g_str_has_prefix(name, "ld"))
		return !fnmatch("ld-*.so*", name, 0) || !fnmatch("ld*.so.?", name, 0);
	return !strcmp(name, "linker") || !strcmp(name, "linker64");
}

bool files_may_be_same(const struct file *a, const struct file *b)
{
	const struct file_identity *first = &a->identity;
	const struct file_identity *second = &b->identity;
	const bool same_path = a->path == b->path || !strcmp(a->path, b->path);

	if (first->build_id.size && second->build_id.size)
		return same_path &&
		       !memcmp(&first->build_id, &second->build_id, sizeof first->build_id);
	if (!first->inode || !second->inode)
		return same_path;
	if (first->inode != second->inode ||
	    (first->generation && second->generation && first->generation != second->generation))
		return false;
	/* A file that was deleted meanwhile has " (deleted)" after its path. */
	return same_path ||
	       (first->major == second->major && first->minor == second->minor &&
		(g_str_has_prefix(a->path, b->path) || g_str_has_prefix(b->path, a->path)));
}
