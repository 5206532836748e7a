/* Sends each key and click to what it is meant for. */
#pragma once

#include "ui/browser/state.h"

void input_take_key(struct browser *browser, struct key key);
