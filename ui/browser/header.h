/* The top line: the recording, the rules, the cursor, and what needs attention. */
#pragma once

#include "ui/browser/state.h"

void header_draw(struct browser *browser, struct rect area);
