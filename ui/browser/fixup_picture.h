/*
 * A change to a group, before and after, on three lines:
 *
 *   before  [ app +1000 r-xp                                          ]
 *   after   [ app +1000 r-xp  ][ anonymous r-xp ][ app +4000 r-xp     ]
 *           └5627d236b000      └5627d236d000     └5627d236e000
 */
#pragma once

#include "ui/browser/pen.h"

void fixup_picture_draw(struct model *model, struct rect area, map_id change);

/* Fills the pen's room with a bar that names @piece. */
void draw_piece(const struct model *model, struct pen pen, const struct piece *piece);
