/*
 * Narrows the events. Every term must hold; a term lists alternatives with commas, and != negates:
 *   kind=map,exec  pid=812  tid=813  group=7  comm=make  file=libc  addr=7f00  event=cpu-clock
 *   fixup=reuse
 * A bare word is a kind if it is one, a number is a pid, and anything else is part of a name or
 * path.
 */
#pragma once

#include "model/model.h"

struct filter;

/* What may stand before "="; the list ends in NULL. */
extern const char *const filter_fields[];

struct filter *filter_parse(const char *text, GError **error);
void filter_free(struct filter *filter);

/* As it was typed. */
const char *filter_text(const struct filter *filter);

/* NULL passes everything. */
bool filter_passes(const struct filter *filter, const struct model *model, event_id event);
