/* What the word being typed at the prompt could become. */
#pragma once

#include "ui/browser/state.h"

/* The strings that start with @word and may follow @before. NULL if a file's name may. */
GPtrArray *complete(struct browser *browser, const char *before, const char *word);
