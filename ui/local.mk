bin_PROGRAMS = mapview
mapview_CPPFLAGS = $(AM_CPPFLAGS) $(UI_CFLAGS)
mapview_LDADD = $(LIBMAPVIEW) $(UI_LIBS)

mapview_SOURCES = \
	ui/main.c

# Live capture.
mapview_SOURCES += ui/watch.c ui/watch.h

# The browser.
mapview_SOURCES += \
	ui/browser/browser.c ui/browser/browser.h
