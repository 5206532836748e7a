#include "config.h"

#include "base/hash.h"
#include "base/text.h"
#include "findings/chains.h"

enum {
	RECENT_PIECES = 1024,
	RECENT_GRAIN_BITS = 12,
	FRAMES_MAX = (UINT16_MAX + 1) / sizeof(uint64_t), /* all that fit in a record */
};

/* A piece of code that a group has from one event up to another. */
struct recent {
	struct piece piece;
	group_id group;
	event_id from;
	event_id span;
};

struct chains {
	struct survey *survey;
	struct model *model;
	struct recent recent[RECENT_PIECES];
	map_id owners[FRAMES_MAX];
};

struct chains *chains_new(struct survey *survey)
{
	struct chains *chains = g_new0(struct chains, 1);

	chains->survey = survey;
	chains->model = survey_model(survey);
	return chains;
}

void chains_free(struct chains *chains)
{
	g_free(chains);
}

static inline bool piece_holds(const struct piece *piece, uint64_t address)
{
	return address - piece->start < piece->end - piece->start;
}

/* NULL if the address is not in code. */
static const struct piece *find_code(struct chains *chains, const struct user_chain *chain,
				     uint64_t address)
{
	struct recent *recent =
		&chains->recent[hash_mix(chain->group, address >> RECENT_GRAIN_BITS) %
				RECENT_PIECES];

	if (recent->group == chain->group && chain->event - recent->from < recent->span &&
	    piece_holds(&recent->piece, address))
		return &recent->piece;

	event_id until;
	const struct location found =
		locate_lasting(chains->model, chain->group, chain->event, address, &until);

	if (!map_is_code(chains->model, found.piece.map))
		return NULL;
	*recent = (struct recent){ found.piece, chain->group, chain->event,
				   (until ?: UINT32_MAX) - chain->event };
	return &recent->piece;
}

/*
 * The C library calls main() and every thread's function, and its own frame pointer is often junk.
 * A chain that returns from other code into that library has lost nothing by ending there.
 */
static bool ends_in_startup(const struct model *model, const struct walk *walk)
{
	static const char *const libraries[] = { "libc.so", "libc-", "libpthread", "ld-musl-" };

	/* It calls the vdso too. */
	if (walk->owner_count < 2 ||
	    file_of(model, walk->owners[walk->owner_count - 2])->kind == FILE_SPECIAL)
		return false;

	const char *name = text_basename(file_of(model, walk->owners[walk->owner_count - 1])->path);

	for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
		if (g_str_has_prefix(name, libraries[i]))
			return true;
	return false;
}

/* @chain has been read up to and including the frame at walk->address. */
static struct gap explain(struct chains *chains, event_id event, const struct record *record,
			  struct user_chain *chain, const struct walk *walk)
{
	const bool is_return = walk->owner_count;
	const uint64_t address = walk->address - is_return;
	const struct location location = {
		.address = address,
		.mode = MODE_USER,
		.group = chain->group,
		.piece = model_lookup(chains->model, chain->group, chain->event, address),
	};

	if (!is_return)
		return gap_of_instruction(chains->survey, event, record, &location);
	if (!walk->address || ends_in_startup(chains->model, walk))
		return (struct gap){ FINDING_PAST_ENTRY, 0 };

	const bool resumes = cursor_left(&chain->addresses) &&
			     find_code(chains, chain, cursor_u64(&chain->addresses) - 1);

	return gap_of_return(chains->survey, event, record, &location, resumes);
}

struct walk chains_walk(struct chains *chains, event_id event, const struct record *record)
{
	struct walk walk = { .owners = chains->owners };
	struct piece last = { 0 };
	struct user_chain chain;

	if (!sample_user_chain(chains->model, event, record, &chain))
		return walk;
	while (cursor_left(&chain.addresses) && walk.owner_count < FRAMES_MAX) {
		const uint64_t recorded = cursor_u64(&chain.addresses);
		const uint64_t address = recorded - (walk.owner_count > 0);

		if (piece_holds(&last, address) || recorded >= PERF_CONTEXT_MAX)
			continue;

		const struct piece *code = find_code(chains, &chain, address);

		if (!code) {
			walk.address = recorded;
			walk.gap = explain(chains, event, record, &chain, &walk);
			break;
		}
		last = *code;
		chains->owners[walk.owner_count++] = last.map;
	}
	return walk;
}
