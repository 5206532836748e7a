/* Any bytes as a recording, through the replay and every command. */
#include "config.h"

#include <inttypes.h>

#include "query/command.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static void run_each_form(struct session *session, const struct command *command, uint64_t address)
{
	g_autofree char *plain = command->argument == ARGUMENT_ADDRESS
					 ? g_strdup_printf("%s %" PRIx64, command->name, address)
					 : g_strdup(command->name);

	fuzz_run(session, plain);
	for (const char *const *word = command->words; word && *word; word++) {
		g_autofree char *line = g_strjoin(" ", command->name, *word, NULL);

		fuzz_run(session, line);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/*
	 * The input picks the rules and the place, so that each run is short and can be repeated.
	 */
	g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
	const unsigned choice = g_bytes_hash(bytes);
	struct session *session = fuzz_open(data, size, choice % 2 ? 0 : choice / 2 % RULES_COUNT);

	if (!session)
		return 0;

	const struct model *model = session_model(session);
	const struct model_totals totals = *model_totals(model);
	const struct place place = { 1 + choice / 8 % MAX(1, totals.events),
				     choice / 1024 % (totals.tasks + 1) };
	const uint64_t address = model_map(model, choice / 16 % (totals.maps + 1))->start;

	for (const struct command *command = command_table(); command->name; command++) {
		if (!strcmp(command->name, "rules") || !strcmp(command->name, "help"))
			continue;
		session_move(session, place);
		run_each_form(session, command, address);
	}
	session_move(session, place);
	fuzz_run(session, "diff 1");
	fuzz_run(session, "at 50%");
	fuzz_run(session, "rules perf-2010");
	fuzz_run(session, "maps");
	session_free(session);
	return 0;
}

/* Sets @out, of size_t, to where the records of a pipe start, and where the last ends. */
static void find_records(const uint8_t *data, size_t size, GArray *out)
{
	struct cursor rest = cursor_over(data, size, false);

	for (size_t step = PIPE_HEADER_SIZE;
	     step >= RECORD_HEADER_SIZE && cursor_skip(&rest, step);) {
		const size_t offset = rest.at - data;
		struct cursor header = rest;

		g_array_append_val(out, offset);
		step = record_parse_header(&header).size;
	}
}

/* Changed bytes seldom make a new history, so some turns copy a whole record elsewhere. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
	g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(size_t));

	find_records(data, size, starts);
	if (seed % 4 || starts->len < 3)
		return LLVMFuzzerMutate(data, size, room);

	const size_t *from = &g_array_index(starts, size_t, seed / 4 % (starts->len - 1));
	const size_t to = g_array_index(starts, size_t, (seed >> 16) % starts->len);
	const size_t length = from[1] - from[0];

	if (size + length > room)
		return LLVMFuzzerMutate(data, size, room);
	memmove(data + to + length, data + to, size - to);
	memmove(data + to, data + from[0] + (from[0] >= to ? length : 0), length);
	return size + length;
}
