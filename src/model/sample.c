#include "config.h"

#include "model/groups.h"
#include "model/past.h"
#include "model/sample.h"

static struct location locate(struct model *model, group_id group, event_id event,
			      enum cpu_mode mode, uint64_t address)
{
	struct location location = { address, mode, group,
				     model_lookup(model, group, event, address), false };

	if (!location.piece.map && model->totals.has_closing_snapshot) {
		const struct piece last = model_lookup(model, group, model->totals.events, address);

		if (last.map && map_at(model, last.map)->cause == MAP_CLOSING &&
		    map_at(model, last.map)->event > event)
			location.piece = last;
	}
	location.inferred =
		location.piece.map && map_at(model, location.piece.map)->cause == MAP_CLOSING;
	return location;
}

struct location locate_lasting(struct model *model, group_id group, event_id event,
			       uint64_t address, event_id *until)
{
	*until = map_at(model, past_next_change(model, group, event))->event;
	return locate(model, group, event, MODE_USER, address);
}

/* Old recorders, and those that may not see kernel addresses, start the kernel's map at 0. */
static bool is_kernel_address(const struct model *model, const struct location *in_kernel)
{
	const struct map *map = map_at(model, in_kernel->piece.map);

	return in_kernel->piece.map &&
	       (map->start ||
		in_kernel->address >= (map->offset ? map->offset : UINT64_C(1) << 63));
}

struct location locate_address(struct model *model, group_id group, event_id event,
			       uint64_t address)
{
	const struct location user = locate(model, group, event, MODE_USER, address);

	if (user.piece.map)
		return user;

	const struct location kernel =
		locate(model, model->kernel_group, event, MODE_KERNEL, address);

	return is_kernel_address(model, &kernel) ? kernel : user;
}

struct location sample_instruction(struct model *model, event_id event, const struct record *record)
{
	const group_id group = groups_for_mode(model, record, record->mode,
					       model_event_phase(model, event)->group);
	const map_id owner = model_event_map(model, event);

	if (!model->rules.shift_after_piece || model_event_kind(model, event) != EVENT_SAMPLE)
		return locate(model, group, event, record->mode, record->sample.ip);
	return (struct location){ record->sample.ip, record->mode, group, piece_of(model, owner),
				  owner && map_at(model, owner)->cause == MAP_CLOSING };
}

bool same_owner(const struct model *model, map_id owner, const struct model *other_model,
		map_id other_owner)
{
	const struct map *map = map_at(model, owner);
	const struct map *other = map_at(other_model, other_owner);

	if (!owner || !other_owner || map->event == other->event)
		return !owner == !other_owner;

	const struct file *file = file_at(model, map->file);
	const struct file *other_file = file_at(other_model, other->file);

	if (file->kind == FILE_UNKNOWN || other_file->kind == FILE_UNKNOWN)
		return true;
	if (file->kind == FILE_ANONYMOUS || other_file->kind == FILE_ANONYMOUS)
		return file->kind == other_file->kind;
	return map->start - map->offset == other->start - other->offset &&
	       files_may_be_same(file, other_file);
}

/* The fault that makes a stack grow is sampled before the growth is announced. */
static struct piece grown_stack(struct model *model, group_id group, event_id event,
				uint64_t address)
{
	enum {
		CHANGES_BETWEEN = 4
	};
	map_id id = past_next_change(model, group, event);

	for (int i = 0; id && i < CHANGES_BETWEEN; i++, id = map_at(model, id)->next) {
		const struct map *map = map_at(model, id);

		if (map->start <= address && address < map->end &&
		    g_str_has_prefix(file_at(model, map->file)->path, "[stack"))
			return piece_of(model, id);
	}
	return (struct piece){ 0 };
}

struct location sample_data(struct model *model, event_id event, const struct record *record)
{
	const uint64_t address = record->sample.addr;
	const group_id group = model_event_phase(model, event)->group;

	if (!address)
		return (struct location){ 0 };
	if (record->mode == MODE_GUEST_KERNEL || record->mode == MODE_GUEST_USER)
		return locate(model, groups_for_mode(model, record, record->mode, 0), event,
			      record->mode, address);

	struct location location = locate_address(model, group, event, address);

	if (!location.piece.map && model->rules.follow_kernel) {
		location.piece = grown_stack(model, group, event, address);
		location.inferred = location.piece.map;
	}
	/* The kernel's own data lies in no recorded map. */
	if (!location.piece.map && address >> 63) {
		location.mode = MODE_KERNEL;
		location.group = model->kernel_group;
	}
	return location;
}

static bool is_code(struct model *model, group_id group, event_id event, uint64_t address)
{
	return map_at(model, model_lookup(model, group, event, address).map)->perms & PERM_EXEC;
}

/* execve announces the new program while the user registers are still those of the old one. */
static bool is_inside_execve(struct model *model, group_id group, event_id event, uint64_t user_ip)
{
	const struct space *space = space_at(model, group);

	if (space->group.origin != GROUP_EXEC || !model->rules.follow_kernel)
		return false;
	if (event < space->vdso_event)
		return true;
	if (is_code(model, group, event, user_ip))
		return false;
	if (model_piece_count(model, space->group.source, space->group.born))
		return is_code(model, space->group.source, space->group.born, user_ip);

	/* Nothing is known of the old program, but the new one has yet to map anything. */
	map_id own = model_event_map(model, space->vdso_event);

	while (own && file_at(model, map_at(model, own)->file)->kind == FILE_SPECIAL)
		own = map_at(model, own)->next;
	return space->vdso_event && (!own || event < map_at(model, own)->event);
}

static void place_user_chain(struct model *model, event_id event, const struct record *record,
			     uint64_t first, struct user_chain *out)
{
	const group_id own = model_event_phase(model, event)->group;

	out->before_exec =
		record->mode == MODE_KERNEL && is_inside_execve(model, own, event, first);
	out->group = out->before_exec ? model_group(model, own)->source : own;
	out->event = out->before_exec ? model_group(model, own)->born : event;
}

static enum cpu_mode mode_of_marker(uint64_t marker)
{
	switch (marker) {
	case PERF_CONTEXT_KERNEL:
		return MODE_KERNEL;
	case PERF_CONTEXT_USER:
	case CONTEXT_USER_DEFERRED:
		return MODE_USER;
	case PERF_CONTEXT_GUEST_KERNEL:
		return MODE_GUEST_KERNEL;
	case PERF_CONTEXT_GUEST_USER:
		return MODE_GUEST_USER;
	default:
		return MODE_OTHER;
	}
}

/* They are addresses alone: a marker among them could lead back to them for ever. */
static struct cursor deferred_frames(const struct model *model, event_id event,
				     const struct record *record, uint64_t cookie)
{
	const struct cursor frames =
		recording_deferred_chain(model->recording, event, record->tid, cookie);

	for (struct cursor rest = frames; cursor_left(&rest);)
		if (cursor_u64(&rest) == CONTEXT_USER_DEFERRED)
			return (struct cursor){ 0 };
	return frames;
}

/* Moves @chain past the markers that set @mode, to its next address. False at its end. */
static inline bool seek_frame(const struct model *model, event_id event,
			      const struct record *record, struct cursor *chain,
			      enum cpu_mode *mode)
{
	while (cursor_left(chain)) {
		struct cursor ahead = *chain;
		const uint64_t word = cursor_u64(&ahead);

		if (word < PERF_CONTEXT_MAX)
			return true;
		*mode = mode_of_marker(word);
		*chain = ahead;
		if (word == CONTEXT_USER_DEFERRED)
			*chain = deferred_frames(model, event, record, cursor_u64(&ahead));
	}
	return false;
}

bool sample_user_chain(struct model *model, event_id event, const struct record *record,
		       struct user_chain *out)
{
	enum cpu_mode mode = record->mode;
	struct sample_extras extras;

	sample_parse_extras(record, &extras);
	while (seek_frame(model, event, record, &extras.chain, &mode)) {
		if (mode == MODE_USER) {
			out->addresses = extras.chain;
			place_user_chain(model, event, record, cursor_u64(&extras.chain), out);
			return true;
		}
		cursor_skip(&extras.chain, sizeof(uint64_t));
	}
	return false;
}

void sample_frames(struct model *model, event_id event, const struct record *record, GArray *out)
{
	enum cpu_mode mode = record->mode;
	struct user_chain user = { .group = model_event_phase(model, event)->group,
				   .event = event };
	struct sample_extras extras;

	g_array_set_size(out, 0);
	sample_user_chain(model, event, record, &user);
	sample_parse_extras(record, &extras);
	while (seek_frame(model, event, record, &extras.chain, &mode)) {
		const uint64_t address = cursor_u64(&extras.chain);
		/* The first of each mode is an instruction, and the rest are return addresses. */
		const bool is_first =
			!out->len ||
			g_array_index(out, struct frame, out->len - 1).location.mode != mode;
		const struct frame frame = {
			locate(model, groups_for_mode(model, record, mode, user.group),
			       mode == MODE_USER ? user.event : event, mode,
			       address - (!is_first && address)),
			address,
			mode == MODE_USER && user.before_exec,
		};

		g_array_append_val(out, frame);
	}
	if (!out->len) {
		const struct frame only = { sample_instruction(model, event, record),
					    record->sample.ip, false };

		g_array_append_val(out, only);
	}
}
