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
	ui/browser/browser.c ui/browser/browser.h
