/* The commands that save the recording. See struct command. */
#pragma once

#include "query/moves.h"

move_command move_write, move_write_over;
