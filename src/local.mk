noinst_LIBRARIES = libmapview.a
LIBMAPVIEW = libmapview.a $(CORE_LIBS) $(LIBINTL)

libmapview_a_SOURCES = \
	src/base/error.c src/base/error.h \
	src/base/i18n.h \
	src/base/progress.c src/base/progress.h \
	src/base/text.c src/base/text.h

# Bytes to ordered records.
libmapview_a_SOURCES += \
	src/perfdata/cursor.h

# The kernel to the same records.

# Tasks, groups, maps and their past.

# Names for addresses.
libmapview_a_SOURCES += \
	src/symbols/symbols.h

# Diagnoses.

# Commands and reports.
