/* What each kind of finding is called, what it says, and when it is worth a warning. */
#pragma once

#include "findings/findings.h"

enum urgency {
	URGENCY_SILENT,
	URGENCY_NOTE,
	URGENCY_IF_COMMON,  /* most recordings have some of it */
	URGENCY_IF_SIZABLE, /* healthy programs can have a little */
	URGENCY_IF_SEEN,    /* they have none, but for the strays that tolls.c allows */
	URGENCY_ALWAYS,
};

/* The texts are to be translated. */
struct kind {
	const char *key;
	enum urgency urgency;
	const char *title;
	const char *cause;
	const char *remedy; /* may be NULL */
};

const struct kind *kind_get(enum finding_kind kind);

static inline bool kind_is_gap(enum finding_kind kind)
{
	return kind && kind <= FINDING_PAST_ENTRY;
}
