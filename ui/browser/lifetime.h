/*
 * A task's life along the timeline, in the colours of its groups:
 *
 *   ━━━◆━━   a process, and an exec      ────   a thread      ◂━━━   older than the recording
 */
#pragma once

#include "ui/browser/axis.h"
#include "ui/browser/pen.h"

/* Fills the pen's room. */
void lifetime_draw(const struct model *model, const struct axis *axis, struct pen pen, task_id id,
		   event_id cursor);
