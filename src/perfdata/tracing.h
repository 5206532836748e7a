/* Unpacks perf's tracing-data section, which holds the formats of the recorded tracepoints. */
#pragma once

#include "perfdata/cursor.h"

struct tep_handle;

/* Adds the formats to @formats. False if the section is damaged; those before the damage count. */
bool tracing_parse(struct cursor cur, struct tep_handle *formats);
