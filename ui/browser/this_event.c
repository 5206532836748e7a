#include "config.h"

#include <inttypes.h>
#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "model/sample.h"
#include "query/describe.h"
#include "ui/browser/fixup_picture.h"
#include "ui/browser/this_event.h"
#include "ui/browser/words.h"

/* One cell of the cursor's row among the events, or "". */
static char *listed_text(struct view *events, const char *key)
{
	const struct row *row = view_selected_row(events);

	return row && row->link.event == view_cursor(events)
		       ? listing_cell_text(&events->listing, key)
		       : g_strdup("");
}

/* An mremap makes two changes, and the one that leaves a map tells more. */
static map_id main_change(const struct model *model, event_id event)
{
	const map_id first = model_event_map(model, event);

	for (map_id map = first;
	     map && map <= model_totals(model)->maps && model_map(model, map)->event == event;
	     map++)
		if (!map_is_hole(model_map(model, map)))
			return map;
	return first;
}

/* Two lines: the task, and below it the group as it is at @event. */
static void draw_task(struct model *model, struct rect area, const struct phase *phase,
		      event_id event)
{
	const uint32_t count = phase->group ? model_piece_count(model, phase->group, event) : 0;
	struct pen name = pen_at(area, 0);
	struct pen group = pen_at(area, 1);

	pen_fit(&name, theme(ROLE_STRONG), task_text(model, phase).text, area.width);
	pen_format(&group, theme_group(phase->group),
		   ngettext("group %u, %s map", "group %u, %s maps", count), phase->group,
		   text_count(count).text);
}

/* "17877 app  ── fork ──▶  18001 app". */
static void draw_transition(struct model *model, struct rect area, event_id event,
			    const struct phase *from, const char *verb)
{
	enum {
		TASK_WIDTH = 28
	};
	const struct phase *to = model_event_phase(model, event);
	struct pen arrow = pen_at(area, 0);

	if (from->task) {
		draw_task(model, (struct rect){ area.x, area.y, TASK_WIDTH - 1, area.height }, from,
			  from->group == to->group ? event : event - 1);
		arrow.x += TASK_WIDTH;
	}
	pen_format(&arrow, theme(ROLE_GRAPH), "── %s ──▶  ", verb);
	draw_task(model, (struct rect){ arrow.x, area.y, pen_room(&arrow), area.height }, to,
		  event);
}

static void draw_fork(struct model *model, struct rect area, event_id event)
{
	const struct task *child = model_task(model, model_event_phase(model, event)->task);
	const struct phase *parent = child->parent ? model_task_phase(model, child->parent, event)
						   : model_phase(model, 0);

	draw_transition(model, area, event, parent, birth_text(child->birth));
}

static void draw_exec(struct model *model, struct rect area, event_id event)
{
	const struct phase *phase = model_event_phase(model, event);

	draw_transition(model, area, event, model_phase(model, phase->previous),
			phase->cause == PHASE_INFERRED_EXEC ? _("inferred exec") : _("exec"));
}

/* The owner as a bar, and where in it the sample fell. */
static void draw_sample(struct model *model, struct rect area, event_id event)
{
	struct record record;

	recording_read(model_recording(model), event, &record);

	const struct location hit = sample_instruction(model, event, &record);
	const struct piece *owner = &hit.piece;

	if (!owner->map) {
		g_autofree char *text =
			g_strdup_printf(_("No map owns %llx at this moment. Enter asks why."),
					(unsigned long long)hit.address);

		draw_prose(area, theme(ROLE_WARNING), text);
		return;
	}

	const double share = (double)(hit.address - owner->start) / (owner->end - owner->start);
	g_autofree char *address = g_strdup_printf("%" PRIx64, hit.address);
	struct pen bar = pen_at(area, 0);
	struct pen pointer = pen_at(area, 1);

	pen_format(&bar, theme(ROLE_FAINT), "%" PRIx64 " ", owner->start);

	g_autofree char *end = g_strdup_printf(" %" PRIx64, owner->end);
	const int width = pen_room(&bar) - pen_width(end);

	pointer.x = bar.x + MIN(width - 1, (int)(CLAMP(share, 0, 1) * width));
	draw_piece(model, pen_take(&bar, width), owner);
	pen_text(&bar, theme(ROLE_FAINT), end);
	if (pen_room(&pointer) > pen_width(address) + 2) {
		pen_format(&pointer, theme(ROLE_ACCENT), "▲ %s", address);
	} else {
		pointer.x -= pen_width(address) + 1;
		pen_format(&pointer, theme(ROLE_ACCENT), "%s ▲", address);
	}
}

void this_event_draw(struct view *events, struct rect area)
{
	struct model *model = session_model(events->session);
	const event_id event = view_cursor(events);
	const enum event_kind kind = event ? model_event_kind(model, event) : EVENT_OTHER;
	const bool is_change = kind == EVENT_MAP || kind == EVENT_UNMAP || kind == EVENT_REMAP;
	const map_id change = is_change ? main_change(model, event) : 0;
	g_autofree char *effect = listed_text(events, "effect");
	g_autofree char *detail = listed_text(events, "detail");
	g_autofree char *title = g_strjoin(*effect ? " · " : "", _("This event"), effect, NULL);
	const enum fixup_kind fixup = change ? model_map(model, change)->fixup : FIXUP_NONE;
	const bool is_told = fixup == FIXUP_NONE || strstr(effect, describe_fixup_kind(fixup));

	draw_rule(pen_at(rect_cut(&area, 1), 0), title, is_told ? NULL : describe_fixup_kind(fixup),
		  false);
	area.x++;
	area.width -= 2;
	if (change) {
		fixup_picture_draw(model, area, change);
		return;
	}
	if (kind == EVENT_SAMPLE)
		draw_sample(model, rect_cut(&area, 2), event);
	else if (kind == EVENT_FORK)
		draw_fork(model, rect_cut(&area, 2), event);
	else if (kind == EVENT_EXEC)
		draw_exec(model, rect_cut(&area, 2), event);
	else if (kind == EVENT_EXIT && model_event_phase(model, event)->task)
		draw_task(model, rect_cut(&area, 2), model_event_phase(model, event), event);
	struct pen line = pen_at(area, 0);

	if (kind == EVENT_SAMPLE)
		pen_fit(&line, theme(ROLE_PLAIN), detail, area.width);
	else if (kind != EVENT_FORK && kind != EVENT_EXEC)
		draw_prose(area, theme(ROLE_PLAIN), detail);
}
