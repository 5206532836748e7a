/* One perf event of a recording: what was counted, and how its records are laid out. */
#pragma once

#include "perfdata/cursor.h"
#include "perfdata/format.h"

struct attr {
	struct perf_event_attr raw; /* in our byte order; fields that the writer lacked are 0 */
	uint16_t index;             /* among the recording's attrs */
	bool swapped;               /* its records have the other byte order */
	char *name;                 /* as perf prints it; never NULL */
	GArray *ids;                /* of uint64_t */
	bool named;                 /* by the recording, not by its type and config */

	uint8_t sample_head_size;   /* of a sample's fields up to its period */
	uint8_t sample_time_offset; /* from the body's start */
	uint8_t sample_id_offset;
	uint8_t trailer_size;        /* of the ids that end every other record */
	uint8_t trailer_time_offset; /* back from the record's end */
	uint8_t trailer_id_offset;
};

/* Parses all of @cur as an attr of any size, and names it by its type and config. */
struct attr *attr_parse(struct cursor cur);
void attr_free(struct attr *attr);

/* For a GHashTable. The files of one sequence declare equal attrs, whatever they call them. */
guint attr_hash(gconstpointer data);
gboolean attr_equal(gconstpointer first, gconstpointer second);

static inline bool attr_samples(const struct attr *attr, uint64_t field)
{
	return attr->raw.sample_type & field;
}
