bin_PROGRAMS = mapview
mapview_CPPFLAGS = $(AM_CPPFLAGS) $(UI_CFLAGS)
mapview_LDADD = $(LIBMAPVIEW) $(UI_LIBS)

mapview_SOURCES = \
	ui/batch.c ui/batch.h \
	ui/main.c \
	ui/message.c ui/message.h \
	ui/options.c ui/options.h \
	ui/output.h ui/output_json.c ui/output_text.c \
	ui/script.c ui/script.h \
	ui/stream.c ui/stream.h

# Live capture.
mapview_SOURCES += ui/watch.c ui/watch.h

# The browser.
mapview_SOURCES += \
	ui/browser/actions.c ui/browser/actions.h \
	ui/browser/alerts.c ui/browser/alerts.h \
	ui/browser/axis.c ui/browser/axis.h \
	ui/browser/browser.c ui/browser/browser.h \
	ui/browser/busy.c ui/browser/busy.h \
	ui/browser/chart.c ui/browser/chart.h \
	ui/browser/chart_view.c \
	ui/browser/choice_view.c \
	ui/browser/columns.c ui/browser/columns.h \
	ui/browser/complete.c ui/browser/complete.h \
	ui/browser/events_pane.c \
	ui/browser/execute.c ui/browser/execute.h \
	ui/browser/fixup_picture.c ui/browser/fixup_picture.h \
	ui/browser/footer.c ui/browser/footer.h \
	ui/browser/frame.c ui/browser/frame.h \
	ui/browser/grid.c ui/browser/grid.h \
	ui/browser/header.c ui/browser/header.h \
	ui/browser/input.c ui/browser/input.h \
	ui/browser/lifetime.c ui/browser/lifetime.h \
	ui/browser/lineage_view.c \
	ui/browser/listing.c ui/browser/listing.h \
	ui/browser/maps_pane.c \
	ui/browser/menu_view.c \
	ui/browser/outline.c ui/browser/outline.h \
	ui/browser/output_view.c \
	ui/browser/overview.c ui/browser/overview.h \
	ui/browser/pen.c ui/browser/pen.h \
	ui/browser/player.c ui/browser/player.h \
	ui/browser/prompt.c ui/browser/prompt.h \
	ui/browser/recall.c ui/browser/recall.h \
	ui/browser/report_view.c \
	ui/browser/save.c \
	ui/browser/sides_view.c \
	ui/browser/signals.c ui/browser/signals.h \
	ui/browser/state.h \
	ui/browser/strip.c ui/browser/strip.h \
	ui/browser/tasks_view.c \
	ui/browser/terminal.c ui/browser/terminal.h \
	ui/browser/theme.c ui/browser/theme.h \
	ui/browser/this_event.c ui/browser/this_event.h \
	ui/browser/timeline.c ui/browser/timeline.h \
	ui/browser/trail.c ui/browser/trail.h \
	ui/browser/verbs.h \
	ui/browser/verbs_rows.c \
	ui/browser/verbs_screen.c \
	ui/browser/verbs_time.c \
	ui/browser/view.c ui/browser/view.h \
	ui/browser/views.h \
	ui/browser/words.c ui/browser/words.h
