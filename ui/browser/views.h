/* The kinds of view. */
#pragma once

#include "query/command.h"
#include "ui/browser/view.h"

/* The view that suits a report. @line starts with the name of @command. */
struct view *report_view_new(struct browser *browser, const struct command *command,
			     const char *line);

/* The panes of the main screen. The task tree is also the view of `tasks`. */
struct view *tasks_view_new(struct browser *browser);
struct view *maps_pane_new(struct browser *browser);
struct view *events_pane_new(struct browser *browser);

/* The address that an event is about: where a sample fell or a map starts. False if none. */
bool event_address(const struct model *model, event_id event, uint64_t *address);

/* Has the maps pane select the map at @address, once it has caught up with the cursor. */
void maps_pane_show(struct view *view, uint64_t address);
uint64_t maps_pane_address(const struct view *view);

struct view *chart_view_new(struct browser *browser);
struct view *lineage_view_new(struct browser *browser, const char *line);

/* `diff` or `compare`, side by side. */
struct view *sides_view_new(struct browser *browser, const char *line);

/* The tasks that @text stands for, as in `pid`. */
struct view *choice_view_new(struct browser *browser, const char *text);

/* Menus, in which Enter runs the row's command. */
struct view *help_view_new(struct browser *browser);
struct view *rules_view_new(struct browser *browser);

/* What a live command has printed. */
struct view *output_view_new(struct browser *browser);

/* The keys of a view that shows one moment. */
extern const struct hint moment_hints[];

/* An across() for views that show one moment: it steps. */
bool view_step(struct view *view, int direction, GError **error);

/* A follow() for reports whose rows are in the order of their events. */
void view_select_cursor(struct view *view);
