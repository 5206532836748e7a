/* Replays a model on another core, until someone wants it. */
#pragma once

#include "model/model.h"

struct forerunner;

/* The model's recording must be complete. Nothing else may touch @model until this is stopped. */
struct forerunner *forerunner_start(struct model *model);

/* Within a millisecond or two, wherever the replay has come to. */
void forerunner_stop(struct forerunner *forerunner);
