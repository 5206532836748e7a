/* Draws the whole screen. Curses sends the terminal only what has changed. */
#pragma once

#include "ui/browser/state.h"

void frame_draw(struct browser *browser);

/* The same, without sending it. */
void frame_compose(struct browser *browser);
