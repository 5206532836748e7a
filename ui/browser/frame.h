/* Draws the whole screen. Curses sends the terminal only what has changed. */
#pragma once

#include "ui/browser/state.h"

void frame_draw(struct browser *browser);
