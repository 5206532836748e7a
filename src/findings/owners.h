/* What keeps a map of code from giving its samples their true names. */
#pragma once

#include "findings/tolls.h"
#include "model/sample.h"

struct owners;

struct owners *owners_new(struct model *model, struct symbols *symbols);
void owners_free(struct owners *owners);

/* To be told of every event that makes a map, in order. */
void owners_note_map(struct owners *owners, map_id id);

/* Whether no address in @map can be in trouble. Fit for millions of calls. */
bool owners_are_sound(struct owners *owners, map_id map);

/*
 * Sets the kind, proof, map and culprit of @strike, for an address that @map owns; false if all is
 * well. If its part is not the instruction, only what holds for the whole map counts.
 */
bool owners_diagnose(struct owners *owners, map_id map, struct strike *strike);
