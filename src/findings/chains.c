#include "config.h"

#include "base/hash.h"
#include "findings/chains.h"
#include "symbols/symbols.h"

enum {
	RECENT_PIECES = 1024,
	RECENT_GRAIN_BITS = 12,
	RECENT_CALLERS = 256,
	STARTER_REACH = 4096,
	STARTER_STEP = 64,
	STARTUP_FRAMES = 3,                               /* junk may look like a frame or two */
	FRAMES_MAX = (UINT16_MAX + 1) / sizeof(uint64_t), /* all that fit in a record */
};

/* A piece of code that a group has from one event up to another. */
struct recent {
	struct piece piece;
	group_id group;
	event_id from;
	event_id span;
};

/* A return address near the end of a chain. */
struct caller {
	uint64_t address;
	map_id map;
	bool may_start;
};

struct chains {
	struct survey *survey;
	struct model *model;
	struct symbols *symbols;
	struct recent recent[RECENT_PIECES];
	struct caller callers[RECENT_CALLERS];
	struct walk walk;
	map_id owners[FRAMES_MAX];
};

struct chains *chains_new(struct survey *survey, struct symbols *symbols)
{
	struct chains *chains = g_new0(struct chains, 1);

	chains->survey = survey;
	chains->symbols = symbols;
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

static struct name name_at(const struct chains *chains, const struct user_chain *chain,
			   const struct piece *code, uint64_t address)
{
	const struct location location = { address, MODE_USER, chain->group, *code, false };

	return symbols_name(chains->symbols, chains->model, &location);
}

static bool is_starter(const char *name)
{
	static const char *const parts[] = { "libc_start", "start_thread", "start_context",
					     "pthread_create", "__clone" };

	for (size_t i = 0; name && i < G_N_ELEMENTS(parts); i++)
		if (strstr(name, parts[i]))
			return true;
	return !g_strcmp0(name, "start"); /* musl's */
}

/* Whether the code at @address may be the C library's call of main() or of a thread's function. */
static bool may_start(const struct chains *chains, const struct user_chain *chain,
		      const struct piece *code, uint64_t address)
{
	const bool is_libc = survey_is_libc(chains->survey, code->map);

	if (!is_libc && survey_traits(chains->survey, chain->group)->has_libc)
		return false;

	const struct name name = name_at(chains, chain, code, address);

	if (name.text)
		return is_starter(name.text);
	/* A static program that is stripped does not tell its C library from the rest. */
	if (!is_libc)
		return name.nameless == NAMELESS_NO_SYMBOL;
	if (name.nameless != NAMELESS_NO_SYMBOL)
		return true;
	/* A stripped library still names the functions that follow in the same source file. */
	for (uint64_t near = address; near < MIN(address + STARTER_REACH, code->end);
	     near += STARTER_STEP)
		if (is_starter(name_at(chains, chain, code, near).text))
			return true;
	return false;
}

static bool returns_to_starter(struct chains *chains, const struct user_chain *chain,
			       uint64_t address)
{
	const struct piece *code = find_code(chains, chain, address);

	if (!code)
		return false;

	struct caller *known = &chains->callers[hash_mix(code->map, address) % RECENT_CALLERS];

	if (known->map != code->map || known->address != address)
		*known = (struct caller){ address, code->map,
					  may_start(chains, chain, code, address) };
	return known->may_start;
}

/*
 * The C library calls main() and every thread's function, and its own frame pointer is often junk.
 * A chain that has returned there has lost nothing by ending.
 */
static bool ends_in_startup(struct chains *chains, const struct user_chain *chain,
			    const struct walk *walk, struct cursor good)
{
	const map_id *last = &walk->owners[walk->owner_count - 1];

	/* It must have been reached from other code than its own or the vdso's. */
	if (survey_is_libc(chains->survey, *last) &&
	    (last == walk->owners || file_of(chains->model, last[-1])->kind == FILE_SPECIAL))
		return false;
	cursor_skip(&good, sizeof(uint64_t)); /* the instruction */
	if (cursor_left(&good) > STARTUP_FRAMES * sizeof(uint64_t))
		cursor_skip(&good, cursor_left(&good) - STARTUP_FRAMES * sizeof(uint64_t));
	while (cursor_left(&good)) {
		const uint64_t address = cursor_u64(&good) - 1;

		if (returns_to_starter(chains, chain, address))
			return true;
	}
	return false;
}

/* @chain has been read up to and including the frame at walk->address; @good precede that. */
static struct gap explain(struct chains *chains, event_id event, const struct record *record,
			  struct user_chain *chain, const struct walk *walk, struct cursor good)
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
	if (!walk->address || ends_in_startup(chains, chain, walk, good))
		return (struct gap){ FINDING_PAST_ENTRY, 0 };

	const bool resumes = cursor_left(&chain->addresses) &&
			     find_code(chains, chain, cursor_u64(&chain->addresses) - 1);

	return gap_of_return(chains->survey, event, record, &location, resumes);
}

const struct walk *chains_walk(struct chains *chains, event_id event, const struct record *record)
{
	struct walk *walk = &chains->walk;
	struct piece last = { 0 };
	struct user_chain chain;

	*walk = (struct walk){ .owners = chains->owners };
	if (!sample_user_chain(chains->model, event, record, &chain))
		return walk;

	struct cursor whole = chain.addresses;

	while (cursor_left(&chain.addresses) && walk->owner_count < FRAMES_MAX) {
		const uint64_t recorded = cursor_u64(&chain.addresses);
		const uint64_t address = recorded - (walk->owner_count > 0);

		if (piece_holds(&last, address) || recorded >= PERF_CONTEXT_MAX)
			continue;

		const struct piece *code = find_code(chains, &chain, address);

		if (!code) {
			const size_t read = cursor_left(&whole) - cursor_left(&chain.addresses);

			walk->address = recorded;
			walk->gap = explain(chains, event, record, &chain, walk,
					    cursor_take(&whole, read - sizeof recorded));
			break;
		}
		last = *code;
		chains->owners[walk->owner_count++] = last.map;
	}
	return walk;
}
