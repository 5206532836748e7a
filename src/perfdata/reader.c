#include "config.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/i18n.h"
#include "base/order.h"
#include "perfdata/bounds.h"
#include "perfdata/header.h"
#include "perfdata/reader.h"
#include "perfdata/scanner.h"

/* Reads until @size bytes are at hand, or the input ends. */
static bool gather(struct input *input, struct outbox *outbox, uint64_t size, GError **error)
{
	struct recording_source *source = &outbox_state(outbox)->source;
	const uint64_t counted = source->bytes_read;

	while (!input->ended && cursor_left(&input->bytes) < size) {
		if (!input_read_more(input, outbox_stop_fd(outbox), error))
			return false;
		source->bytes_read = counted + cursor_left(&input->bytes);
		outbox_send(outbox);
	}
	source->bytes_read = counted;
	return true;
}

static bool read_header(struct input *input, struct outbox *outbox, struct header *header,
			GError **error)
{
	if (!gather(input, outbox, PIPE_HEADER_SIZE, error))
		return false;
	if (header_parse(input->bytes, header, NULL))
		return true;
	if (!gather(input, outbox, HEADER_SNIFF_SIZE, error))
		return false;
	if (input->damage && cursor_left(&input->bytes) < FILE_HEADER_SIZE)
		return fail(error, ERROR_INPUT, "%s", input->damage);
	return header_parse(input->bytes, header, error);
}

static bool read_pipe(struct input *input, struct scanner *scanner, struct outbox *outbox,
		      GError **error)
{
	g_autoptr(GError) problem = NULL;

	cursor_skip(&input->bytes, PIPE_HEADER_SIZE);
	scanner_begin(scanner, input, PIPE_HEADER_SIZE);
	while (scanner_feed(scanner, &input->bytes, &problem) && !input->ended)
		if (!input_read_more(input, outbox_stop_fd(outbox), &problem))
			break;

	if (!problem) {
		scanner_end(scanner, cursor_left(&input->bytes), !input->damage);
	} else if (input->is_live) {
		outbox_warn(outbox, input->name, _("stopped early: %s"), problem->message);
	} else {
		g_propagate_error(error, g_steal_pointer(&problem));
		return false;
	}
	return true;
}

static bool read_attrs(struct cursor file, const struct header *header, struct scanner *scanner,
		       GError **error)
{
	const uint64_t entry_size = header->attr_entry_size;
	struct cursor entries = cursor_slice(file, header->attrs.offset, header->attrs.size);
	/*
	 * Each id has its own place in the file; more than that many are one list named many times.
	 */
	uint64_t id_bytes_left = cursor_left(&file);

	if (entry_size >= PERF_ATTR_SIZE_VER0 &&
	    !bounds_allow_attrs(cursor_left(&entries) / entry_size, error))
		return false;
	if (entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || cursor_left(&entries) < entry_size)
		return fail(error, ERROR_INPUT,
			    _("the list of perf events at byte %" PRIu64
			      " is missing or damaged, and no "
			      "record can be read without it"),
			    header->attrs.offset);

	while (cursor_left(&entries) >= entry_size) {
		const struct cursor attr = cursor_take(&entries, entry_size - SECTION_SIZE);
		const struct section place = section_parse(&entries);
		const struct cursor ids =
			cursor_slice(file, place.offset, MIN(place.size, id_bytes_left));

		id_bytes_left -= cursor_left(&ids);
		if (!scanner_add_attr(scanner, attr, ids, error))
			return false;
	}
	return true;
}

/* Gives the section in which simpleperf may keep its snapshot, as records; else an empty one. */
static struct section read_features(struct cursor file, const struct header *header,
				    const char *name, struct outbox *outbox)
{
	struct cursor table = file;
	struct section snapshot = { 0 };
	unsigned count_left = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(header->features); i++)
		count_left += __builtin_popcountll(header->features[i]);
	cursor_skip(&table, header->data.offset + header->data.size);
	for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
		if (!header_has_feature(header, feature))
			continue;
		count_left--;

		const struct section place = section_parse(&table);
		const struct cursor bytes = cursor_slice(file, place.offset, place.size);
		struct cursor ahead = table;
		const bool next_is_missing =
			section_parse(&ahead).offset > cursor_left(&file) || ahead.overrun;

		/* One section out of bounds is damage; all from here on are a copy that stopped. */
		if (table.overrun || (bytes.overrun && (next_is_missing || !count_left))) {
			outbox_warn(
				outbox, name,
				_("the recording is cut short at byte %zu, after its last event; "
				  "some facts about it are missing"),
				cursor_left(&file));
			break;
		}
		if (feature == FEATURE_SIMPLEPERF_INITIAL_MAPS && !bytes.overrun)
			snapshot = place;
		else if (feature)
			outbox_add_note(outbox,
					(struct note){ feature, bytes, name, place.offset });
	}
	return snapshot;
}

static bool read_records(struct scanner *scanner, const struct input *input, uint64_t offset,
			 struct cursor records, bool whole, GError **error)
{
	scanner_begin(scanner, input, offset);
	scanner_feed(scanner, &records, error);
	scanner_end(scanner, cursor_left(&records), whole);
	return !*error;
}

static int compare_part_names(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* The data.N files beside the header's. */
static GPtrArray *list_parts(const char *directory)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) listing = directory ? g_dir_open(directory, 0, NULL) : NULL;

	for (const char *name; listing && (name = g_dir_read_name(listing));)
		if (g_str_has_prefix(name, "data.") &&
		    g_ascii_string_to_unsigned(name + strlen("data."), 10, 0, G_MAXINT, NULL, NULL))
			g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
	g_ptr_array_sort(paths, compare_part_names);
	return paths;
}

static bool read_parts(const struct input *input, struct scanner *scanner, struct outbox *outbox,
		       GError **error)
{
	g_autoptr(GPtrArray) paths = list_parts(input->directory);
	g_autoptr(GPtrArray) parts = g_ptr_array_new();

	if (!paths->len)
		outbox_warn(
			outbox, input->name, "%s",
			_("its events are in files data.0, data.1 and so on, which are not beside "
			  "it; give the whole folder that perf record --threads made"));
	for (unsigned i = 0; i < paths->len; i++) {
		g_autoptr(GError) problem = NULL;
		struct input *part = input_open_part(paths->pdata[i], &problem);

		if (!part) {
			outbox_warn(outbox, input->name, "%s", problem->message);
			continue;
		}
		g_ptr_array_add(parts, outbox_keep(outbox, part, (GDestroyNotify)input_free));
		outbox_state(outbox)->source.bytes_total += part->size;
	}
	for (unsigned i = 0; i < parts->len && !outbox_should_stop(outbox); i++) {
		const struct input *part = parts->pdata[i];

		if (!read_records(scanner, part, 0, part->bytes, true, error))
			return false;
	}
	return true;
}

static bool read_file(struct input *input, const struct header *header, struct scanner *scanner,
		      struct outbox *outbox, GError **error)
{
	if (!input->ended && !bounds_allow_spool(header->data.size, UINT64_MAX, error))
		return false;
	/* What describes the records comes after them. */
	if (!gather(input, outbox, UINT64_MAX, error))
		return false;

	const struct cursor file =
		cursor_over(input->bytes.at, cursor_left(&input->bytes), header->swapped);
	struct cursor records = file;

	if (!read_attrs(file, header, scanner, error))
		return false;
	if (header->data.offset < PIPE_HEADER_SIZE || !cursor_skip(&records, header->data.offset))
		return fail(error, ERROR_INPUT,
			    _("the header places the records at byte %" PRIu64
			      ", but the file has %zu"),
			    header->data.offset, cursor_left(&file));

	/* The recorder fills in the size when it ends, so one that was killed leaves 0. */
	const bool whole = header->data.size && header->data.size <= cursor_left(&records);

	if (whole) {
		const struct section snapshot = read_features(file, header, input->name, outbox);

		records = cursor_take(&records, header->data.size);
		if (!read_records(scanner, input, snapshot.offset,
				  cursor_slice(file, snapshot.offset, snapshot.size), true, error))
			return false;
	}
	if (!read_records(scanner, input, header->data.offset, records, whole, error))
		return false;
	return !header_has_feature(header, FEATURE_DIR_FORMAT) ||
	       read_parts(input, scanner, outbox, error);
}

static void read_input(struct input *input, struct outbox *outbox)
{
	struct reading_state *state = outbox_state(outbox);
	g_autoptr(GError) error = NULL;
	struct header header;

	if (read_header(input, outbox, &header, &error)) {
		const bool is_directory = header_has_feature(&header, FEATURE_DIR_FORMAT);
		struct scanner *scanner = scanner_new(
			outbox,
			(struct scanner_options){
				.swapped = header.swapped,
				.compressed = header_has_feature(&header, FEATURE_COMPRESSED),
				.ignore_rounds = is_directory,
			});

		state->source.form = header.is_pipe ? "pipe" : is_directory ? "directory" : "file";
		state->source.compressed |= input->wrapped;
		state->source.saved = input->saved;
		if (header.is_pipe ? read_pipe(input, scanner, outbox, &error)
				   : read_file(input, &header, scanner, outbox, &error))
			scanner_finish(scanner);
		scanner_free(scanner);
	}
	if (error)
		fail(&state->error, ERROR_INPUT, "%s: %s", input->name, error->message);
	else if (input->damage)
		outbox_warn(outbox, input->name, "%s", input->damage);
	input_abandon(input);
}

struct dated_input {
	uint64_t first_time;
	struct input *input;
};

static struct dated_input date_input(struct input *input, struct outbox *outbox)
{
	struct outbox *trial = outbox_new(true);
	struct header header;

	/* All of it must be at hand, to be read twice. What fails here fails again, and is told. */
	if (read_header(input, outbox, &header, NULL) &&
	    gather(input, outbox, UINT64_MAX, &outbox_state(outbox)->error)) {
		const struct cursor all = input->bytes;

		read_input(input, trial);
		input->bytes = all;
	}

	const struct dated_input dated = { outbox_state(trial)->first_time, input };

	outbox_free(trial);
	return dated;
}

static int compare_dates(const void *a, const void *b)
{
	/* A file with no timed event, such as the last of a rotation, has no place but the end. */
	const uint64_t first = ((const struct dated_input *)a)->first_time - 1;
	const uint64_t second = ((const struct dated_input *)b)->first_time - 1;

	return ORDER(first, second);
}

static void sort_by_time(GPtrArray *inputs, struct outbox *outbox)
{
	g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(struct dated_input));

	for (unsigned i = 0; i < inputs->len; i++) {
		const struct dated_input dated = date_input(inputs->pdata[i], outbox);

		if (outbox_state(outbox)->error)
			return;
		g_array_append_val(order, dated);
	}
	g_array_sort(order, compare_dates);
	for (unsigned i = 0; i < inputs->len; i++)
		inputs->pdata[i] = g_array_index(order, struct dated_input, i).input;
}

void reader_run(GPtrArray *inputs, struct outbox *outbox)
{
	struct reading_state *state = outbox_state(outbox);

	if (inputs->len > 1)
		sort_by_time(inputs, outbox);
	for (unsigned i = 0; i < inputs->len && !state->error && !outbox_should_stop(outbox); i++)
		read_input(inputs->pdata[i], outbox);
	state->complete = true;
	outbox_send(outbox);
}
