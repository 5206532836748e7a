/* Any moment of any group: its nearest checkpoint, and a replay of its own changes from there. */
#pragma once

#include "model/model.h"

/* Remembers where recent look-ups stood, so that the next one has only a step to go. */
struct past;

struct past *past_new(void);
void past_free(struct past *past);

/* The group's first change after @event; 0 if there is none. */
map_id past_next_change(struct model *model, group_id group, event_id event);
