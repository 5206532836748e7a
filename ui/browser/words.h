/* Short texts that several pictures need, returned by value so that they can be passed on. */
#pragma once

#include "base/text.h"
#include "model/model.h"

struct words {
	char text[160];
};

/* "1.5 MiB". */
struct words size_text(uint64_t bytes);

/* "17877 app", or "17877/17879 gc" for a thread. Escaped. */
struct words task_text(const struct model *model, const struct phase *phase);

/* The name of the map's file without its folder. Escaped. */
struct words short_name_text(const struct model *model, map_id map);

/* "fork", "thread" and so on, translated. */
const char *birth_text(enum task_birth birth);
