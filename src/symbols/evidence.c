#include "config.h"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/i18n.h"
#include "symbols/evidence.h"
#include "symbols/probe.h"

enum {
	PAGE_SIZE_MIN = 1 << 12,
	PAGE_SIZE_MAX = 1 << 16,
};

static const struct file_identity *identity_of(const struct dossier *dossier)
{
	return &inquiry_file(dossier->inquiry)->identity;
}

/* perf inject writes its files after the fact, and makes up their generation. */
static bool is_injected(const struct dossier *dossier)
{
	return inquiry_file(dossier->inquiry)->kind == FILE_JITTED;
}

static bool is_after_map(const struct dossier *dossier, int64_t date)
{
	return scene_is_after(dossier->inquiry->scene, date, inquiry_map(dossier->inquiry)->event);
}

static bool is_while_recording(const struct dossier *dossier, int64_t date)
{
	struct scene *scene = dossier->inquiry->scene;

	return is_after_map(dossier, date) &&
	       !scene_is_after(scene, date, recording_count(scene->recording));
}

static bool is_on_overlay(const struct binary *binary)
{
	struct statfs filesystem;

	return !statfs(binary->path, &filesystem) && filesystem.f_type == OVERLAYFS_SUPER_MAGIC;
}

/* The file's inode and generation, as a record would give them. A generation of 0 is unknown. */
static struct file_identity identity_on_disk(const struct dossier *dossier,
					     const struct binary *binary)
{
	const struct file_identity *wanted = identity_of(dossier);
	struct file_identity found = {
		.inode = binary->status.inode,
		.generation = binary->has_generation ? binary->generation : 0,
	};
	const bool same_inode = found.inode == wanted->inode;

	/* Here stat() has settled it, or dates will. */
	if (same_inode &&
	    (binary->has_generation || !wanted->generation || dossier->place == MADE_HERE))
		return found;
	if (!same_inode && !is_on_overlay(binary))
		return found;
	/* An overlay may keep the layer's number in the high bits. */
	if (!probe_identity(dossier->inquiry->scene->probe, binary->path, &found) &&
	    (uint32_t)found.inode == wanted->inode)
		found.inode = wanted->inode;
	return found;
}

/* EVIDENCE_NONE if the numbers say nothing: on another machine they agree only by chance. */
static enum evidence compare_inodes(const struct dossier *dossier, const struct binary *binary)
{
	const struct file_identity *wanted = identity_of(dossier);

	if (!wanted->inode)
		return EVIDENCE_NONE;

	const struct file_identity found = identity_on_disk(dossier, binary);
	const bool has_generations =
		wanted->generation && found.generation && !is_injected(dossier);

	if (found.inode != wanted->inode)
		return dossier->place == MADE_HERE ? EVIDENCE_OTHER_INODE : EVIDENCE_NONE;
	if (has_generations && found.generation != wanted->generation)
		return dossier->place == MADE_ELSEWHERE ? EVIDENCE_NONE : EVIDENCE_OTHER_GENERATION;
	return has_generations || dossier->place != MADE_ELSEWHERE ? EVIDENCE_SAME_INODE
								   : EVIDENCE_NONE;
}

static bool contradicts_header(const struct dossier *dossier, const struct binary *binary)
{
	return dossier->header->size && !build_id_matches(dossier->header, &binary->build_id);
}

static bool fills_segment(const struct map *map, const struct segment *segment)
{
	const uint64_t end = map->offset + (map->end - map->start);
	const uint64_t segment_end = segment->offset + segment->file_size;

	return segment->offset - map->offset < PAGE_SIZE_MIN && end - segment_end < PAGE_SIZE_MIN;
}

/* Whether the map could be of this file's code; if @exactly, whether it is one whole segment. */
static bool fits_layout(const struct map *map, const struct binary *binary, bool exactly)
{
	const uint64_t length = map->end - map->start;
	uint64_t lowest = UINT64_MAX;
	uint64_t highest = 0;
	bool has_code = false;

	if (!(map->perms & PERM_EXEC) || !binary->is_elf)
		return !exactly;
	for (unsigned i = 0; i < binary->segments->len; i++) {
		const struct segment *segment = &g_array_index(binary->segments, struct segment, i);

		lowest = MIN(lowest, segment->address);
		highest = MAX(highest, segment->address + segment->memory_size);
		if (segment->flags & PF_X && exactly)
			has_code |= fills_segment(map, segment);
		else if (segment->flags & PF_X)
			has_code |= map->offset < segment->offset + segment->file_size &&
				    segment->offset < map->offset + length;
	}
	/* A loader first maps the whole span of the file. */
	return has_code && length <= highest - lowest + UINT64_C(2) * PAGE_SIZE_MAX;
}

/* Whether the map is code as a loader maps it, and no loader would map this file's code so. */
static bool belies_loader(const struct map *map, const struct binary *binary)
{
	const uint64_t page_size = (uint64_t)getpagesize();
	const uint64_t end = map->offset + (map->end - map->start);

	if (map->cause != MAP_ANNOUNCED || map->perms != (PERM_READ | PERM_EXEC) ||
	    map->fixup == FIXUP_MERGE || map->fixup == FIXUP_PROTECTION)
		return false;
	for (unsigned i = 0; i < binary->segments->len; i++) {
		const struct segment *segment = &g_array_index(binary->segments, struct segment, i);

		/* The map of the first segment may span the whole file. */
		if (i && segment->flags & PF_X && segment->offset - map->offset < page_size)
			return end - (segment->offset + segment->file_size) >= page_size;
	}
	return !fits_layout(map, binary, false);
}

/* Packages keep dates in whole seconds, and their managers replace a file, never rewrite it. */
static bool is_as_packaged(const struct binary *binary)
{
	return binary->status.modified % NANOSECONDS == 0 &&
	       !g_str_has_prefix(binary->path, "/usr/local/") &&
	       (g_str_has_prefix(binary->path, "/usr/") || g_str_has_prefix(binary->path, "/lib"));
}

/*
 * cp -p rewrites a file and sets its date back, which only the time of its last change betrays. But
 * that time also moves when perf links the file into its cache, and when that is cleared.
 */
static bool may_be_rewritten(const struct dossier *dossier, const struct binary *binary)
{
	const int64_t changed = binary->status.changed;
	const uint64_t links = binary->status.links;

	if (belies_loader(inquiry_map(dossier->inquiry), binary))
		return is_after_map(dossier, changed);
	if (is_as_packaged(binary))
		return false;
	if (build_id_matches(dossier->header, &binary->build_id))
		return links == 1 && is_while_recording(dossier, changed);
	/* With no link left, the change was its deletion. */
	return links && is_after_map(dossier, changed) &&
	       (links == 1 || library_saw_other_contents(dossier->inquiry->library, binary));
}

/*
 * To link a file of a container's image into its cache, perf has the overlay copy it up. The copy
 * keeps the inode's number and the date of its contents, but is newly born.
 */
static bool was_copied_up(const struct dossier *dossier, const struct binary *binary)
{
	return is_on_overlay(binary) &&
	       (is_as_packaged(binary) || (build_id_matches(dossier->header, &binary->build_id) &&
					   !is_while_recording(dossier, binary->status.born)));
}

static enum evidence weigh_dates(const struct dossier *dossier, const struct binary *binary,
				 enum evidence if_unchanged)
{
	const struct disk_status *status = &binary->status;

	if (is_injected(dossier))
		return contradicts_header(dossier, binary) ? EVIDENCE_OTHER_BUILD_ID : if_unchanged;
	/* A date beyond the last change was set by hand, or by a server with another clock. */
	if (is_after_map(dossier, MIN(status->modified, status->changed)) ||
	    (is_after_map(dossier, status->born) && !was_copied_up(dossier, binary)))
		return EVIDENCE_MODIFIED;
	/* Dates miss a rewrite if the recording has no times, or was copied after a reboot. */
	if (binary == dossier->at_path && contradicts_header(dossier, binary))
		return EVIDENCE_OTHER_BUILD_ID;
	return may_be_rewritten(dossier, binary) ? EVIDENCE_TOUCHED : if_unchanged;
}

/* Whether the recording maps another file by this path, not counting the one with inode @known. */
static bool has_namesakes(const struct dossier *dossier, uint64_t known)
{
	const struct inquiry *inquiry = dossier->inquiry;
	const struct file_identity *own = identity_of(dossier);

	for (unsigned i = 0; i < inquiry->namesakes->len; i++) {
		const file_id id = g_array_index(inquiry->namesakes, file_id, i);
		const struct file_identity *other = &model_file(inquiry->model, id)->identity;

		if (!own->inode || !other->inode)
			continue;
		if (other->inode == own->inode ? other->generation && own->generation &&
							 other->generation != own->generation
					       : other->inode != known)
			return true;
	}
	return false;
}

/* The part of weigh_original() that holds only on the recording machine; else EVIDENCE_NONE. */
static enum evidence weigh_locally(const struct dossier *dossier, const struct binary *binary)
{
	const enum evidence inodes = compare_inodes(dossier, binary);

	if (inodes == EVIDENCE_SAME_INODE)
		return weigh_dates(dossier, binary, inodes);
	if (dossier->place == MADE_HERE && !identity_of(dossier)->inode && !dossier->is_deleted &&
	    binary == dossier->at_path)
		return weigh_dates(dossier, binary, EVIDENCE_UNCHANGED);
	return inodes;
}

static bool accepts(enum evidence evidence)
{
	return verdict_accepts(evidence_verdict(evidence));
}

static enum evidence weigh_own_build_id(const struct dossier *dossier, const struct binary *binary)
{
	return build_id_matches(&identity_of(dossier)->build_id, &binary->build_id)
		       ? EVIDENCE_OWN_BUILD_ID
		       : EVIDENCE_OTHER_BUILD_ID;
}

/* Whether the header's build-id was read from a file that is known not to be the mapped one. */
static bool header_is_discredited(const struct dossier *dossier)
{
	const struct binary *at_path = dossier->at_path;

	if (!at_path || !build_id_matches(dossier->header, &at_path->build_id))
		return false;

	const enum evidence evidence = weigh_locally(dossier, at_path);

	return evidence != EVIDENCE_NONE && !accepts(evidence);
}

enum evidence weigh_build_id(const struct dossier *dossier)
{
	if (identity_of(dossier)->build_id.size)
		return EVIDENCE_OWN_BUILD_ID;
	if (!dossier->header->size)
		return EVIDENCE_NONE;
	if (header_is_discredited(dossier))
		return EVIDENCE_HOST_FILE;
	return has_namesakes(dossier, 0) ? EVIDENCE_NAMESAKES : EVIDENCE_HEADER_BUILD_ID;
}

/* For a file that has the header's build-id. */
static enum evidence weigh_header_match(const struct dossier *dossier, const struct binary *binary)
{
	const enum evidence evidence = weigh_build_id(dossier);

	return accepts(evidence) && !fits_layout(inquiry_map(dossier->inquiry), binary, false)
		       ? EVIDENCE_OTHER_LAYOUT
		       : evidence;
}

enum evidence weigh_original(const struct dossier *dossier, const struct binary *binary)
{
	if (identity_of(dossier)->build_id.size)
		return weigh_own_build_id(dossier, binary);

	const enum evidence local = weigh_locally(dossier, binary);

	if (local != EVIDENCE_NONE || binary != dossier->at_path)
		return local;
	if (dossier->is_deleted)
		return EVIDENCE_DELETED;
	if (dossier->header->size)
		return contradicts_header(dossier, binary) ? EVIDENCE_OTHER_BUILD_ID
							   : weigh_header_match(dossier, binary);
	if (dossier->place == MADE_SOMEWHERE && !identity_of(dossier)->inode &&
	    fits_layout(inquiry_map(dossier->inquiry), binary, true))
		return weigh_dates(dossier, binary, EVIDENCE_LAYOUT);
	return EVIDENCE_NONE;
}

/* With nothing to compare it to, the user's word stands if it can mean only one file. */
static enum evidence weigh_on_trust(const struct dossier *dossier, const struct binary *binary)
{
	const struct binary *host = dossier->place == MADE_HERE ? dossier->at_path : NULL;

	if (dossier->is_deleted)
		return EVIDENCE_DELETED;
	if (has_namesakes(dossier, host ? host->status.inode : 0))
		return EVIDENCE_NAMESAKES;
	return fits_layout(inquiry_map(dossier->inquiry), binary, false) ? EVIDENCE_LAYOUT
									 : EVIDENCE_OTHER_LAYOUT;
}

enum evidence weigh_supplied(const struct dossier *dossier, const struct binary *binary)
{
	const struct binary *at_path = dossier->at_path;

	if (at_path && disk_same(&at_path->status, &binary->status)) {
		const enum evidence evidence = weigh_original(dossier, at_path);

		return evidence == EVIDENCE_NONE ? weigh_on_trust(dossier, binary) : evidence;
	}
	if (identity_of(dossier)->build_id.size)
		return weigh_own_build_id(dossier, binary);
	if (compare_inodes(dossier, binary) == EVIDENCE_SAME_INODE)
		return weigh_dates(dossier, binary, EVIDENCE_SAME_INODE);
	if (at_path && accepts(weigh_locally(dossier, at_path)))
		return build_id_matches(&at_path->build_id, &binary->build_id)
			       ? EVIDENCE_SAME_AS_ORIGINAL
			       : EVIDENCE_OTHER_BUILD_ID;
	if (build_id_matches(dossier->header, &binary->build_id))
		return weigh_header_match(dossier, binary);
	if (dossier->header->size && !header_is_discredited(dossier))
		return EVIDENCE_OTHER_BUILD_ID;
	return weigh_on_trust(dossier, binary);
}

/* perf links a file into its cache if it can, and so keeps the very inode that lay at the path. */
static bool was_linked_after_map(const struct dossier *dossier, const struct binary *binary)
{
	g_autofree char *directory = g_path_get_dirname(binary->path);
	struct disk_status entry;

	return disk_stat(directory, &entry) && binary->status.born &&
	       binary->status.born < entry.born && is_after_map(dossier, entry.born);
}

enum evidence weigh_cached(const struct dossier *dossier, const struct binary *binary)
{
	if (identity_of(dossier)->build_id.size)
		return EVIDENCE_OWN_BUILD_ID;

	const enum evidence inodes = compare_inodes(dossier, binary);

	if (inodes == EVIDENCE_SAME_INODE)
		return weigh_dates(dossier, binary, inodes);
	if (inodes != EVIDENCE_NONE && was_linked_after_map(dossier, binary))
		return inodes;
	return weigh_header_match(dossier, binary);
}

enum verdict evidence_verdict(enum evidence evidence)
{
	if (evidence == EVIDENCE_OWN_BUILD_ID)
		return VERDICT_PROVED;
	if (evidence <= EVIDENCE_LAYOUT)
		return VERDICT_UNVERIFIED;
	if (evidence <= EVIDENCE_HOST_FILE || evidence == EVIDENCE_DELETED)
		return VERDICT_DIFFERENT;
	return evidence <= EVIDENCE_TOUCHED ? VERDICT_CHANGED : VERDICT_UNRELATED;
}

void evidence_explain(const struct dossier *dossier, enum evidence evidence,
		      const struct binary *binary, struct lender *lender)
{
	static const char *const sentences[] = {
		/* TRANSLATORS: in each of these, %s is the path of a file. */
		[EVIDENCE_SAME_INODE] = N_("%s has the recorded inode, and has not been modified "
					   "since it was mapped."),
		[EVIDENCE_UNCHANGED] = N_("%s has not been modified since it was mapped."),
		[EVIDENCE_SAME_AS_ORIGINAL] =
			N_("%s has the build-id of the file with the recorded inode."),
		[EVIDENCE_LAYOUT] = N_("%s fits the map, and the recording says no more about it."),
		[EVIDENCE_OTHER_BUILD_ID] = N_("%s has another build-id than the recorded file."),
		[EVIDENCE_OTHER_INODE] = N_("%s has another inode than the mapped file, which was "
					    "replaced or lay in a container."),
		[EVIDENCE_OTHER_GENERATION] =
			N_("%s has another generation than the mapped file, which was replaced."),
		[EVIDENCE_OTHER_LAYOUT] = N_("%s has no code where the map has."),
		[EVIDENCE_HOST_FILE] = N_("%s has the build-id that perf noted, but perf read that "
					  "from another file than the mapped one."),
		[EVIDENCE_MODIFIED] = N_("%s was modified after it was mapped."),
		[EVIDENCE_TOUCHED] =
			N_("%s changed after it was mapped, perhaps only in its name or "
			   "permissions."),
		[EVIDENCE_NAMESAKES] =
			N_("%s could be any of several files that were mapped by one "
			   "path."),
		[EVIDENCE_DELETED] = N_("%s took the place of the mapped file, which was deleted."),
		[EVIDENCE_NONE] =
			N_("Nothing ties %s to the recording, which has no build-id for it "
			   "and may be from another machine; --symfs vouches for a file."),
	};

	if (evidence == EVIDENCE_OWN_BUILD_ID || evidence == EVIDENCE_HEADER_BUILD_ID)
		lender_explain_match(dossier->inquiry, lender, binary->path);
	else
		lender_explain(dossier->inquiry, lender, _(sentences[evidence]), binary->path);
}
