#include "config.h"

#include "ui/browser/lifetime.h"

enum {
	/* A task may rename itself without end. What is earlier is drawn as one stretch. */
	PHASES_MAX = 256,
};

struct bar {
	const struct axis *axis;
	struct pen pen;
};

static int column_of(const struct bar *bar, event_id event)
{
	return axis_column(bar->axis, pen_room(&bar->pen), event);
}

static void stroke(const struct bar *bar, event_id from, event_id to, attr_t style,
		   const char *glyph)
{
	struct pen pen = bar->pen;
	const int first = column_of(bar, from);

	pen.x += first;
	pen_repeat(&pen, style, glyph, column_of(bar, to) - first + 1);
}

void lifetime_draw(const struct model *model, const struct axis *axis, struct pen pen, task_id id,
		   event_id cursor)
{
	const struct task *task = model_task(model, id);
	const struct bar bar = { axis, pen };
	const struct phase *phases[PHASES_MAX];
	const event_id end = task->ended ?: axis->last;
	int count = 0;

	if (pen_room(&pen) <= 0 || !cursor)
		return;
	for (phase_id at = task->last_phase; at && count < PHASES_MAX;
	     at = phases[count++]->previous)
		phases[count] = model_phase(model, at);
	stroke(&bar, cursor, cursor, theme(ROLE_RULE), "┊");
	for (int i = count; i--;)
		stroke(&bar, i == count - 1 ? task->born : phases[i]->since, end,
		       theme_group(phases[i]->group), task->pid == task->tid ? "━" : "─");
	for (int i = count; i--;)
		if (phases[i]->cause == PHASE_EXEC || phases[i]->cause == PHASE_INFERRED_EXEC)
			stroke(&bar, phases[i]->since, phases[i]->since,
			       theme_group(phases[i]->group), "◆");
	if (task->birth == BIRTH_SYNTHESIZED && count)
		stroke(&bar, task->born, task->born, theme_group(phases[count - 1]->group), "◂");
}
