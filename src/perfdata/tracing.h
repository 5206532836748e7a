/* Unpacks perf's tracing-data section, which holds the formats of the recorded tracepoints. */
#pragma once

#include "perfdata/cursor.h"

struct tep_format_field;
struct tep_handle;

/* Adds the formats to @formats. False if the section is damaged; those before the damage count. */
bool tracing_parse(struct cursor cur, struct tep_handle *formats);

/* A number among a sample's @raw fields. False, and 0, if it is cut short or is no number. */
bool tracing_read_field(struct tep_format_field *field, struct cursor raw, uint64_t *out);
