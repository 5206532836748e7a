/*
 * What things look like in 256 colours, in 8 and in none. The terminal's own background is kept,
 * so every colour must be readable on both black and white.
 */
#pragma once

#include "model/model.h"
#include "ui/browser/terminal.h"

enum role {
	ROLE_PLAIN,
	ROLE_STRONG,
	ROLE_FAINT,
	ROLE_HEADER,
	ROLE_HEADER_STRONG,
	ROLE_HEADER_WARNING,
	ROLE_RULE,
	ROLE_ACCENT, /* keys, and what has the focus */
	ROLE_HEADING,
	ROLE_SELECTED,
	ROLE_GRAPH,
	ROLE_EVENT,
	ROLE_WARNING,
	ROLE_ADDED,
	ROLE_REMOVED,
	ROLE_KEPT,
	ROLE_MATCH,
	ROLE_ANONYMOUS_BLOCK,
	ROLE_COUNT,
};

/* Once the terminal is open. */
void theme_init(void);

attr_t theme(enum role role);
attr_t theme_group(group_id group);

/* The colour of the map's file: for its name, and as a background. */
attr_t theme_file(const struct model *model, map_id map);
attr_t theme_block(const struct model *model, map_id map);

/* Whether a block can be seen by its background alone. */
bool theme_has_colour(void);
