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
	src/symbols/binary.c src/symbols/binary.h \
	src/symbols/contents.c src/symbols/contents.h \
	src/symbols/disk.c src/symbols/disk.h \
	src/symbols/download.c src/symbols/download.h \
	src/symbols/elf_symbols.c src/symbols/elf_symbols.h \
	src/symbols/evidence.c src/symbols/evidence.h \
	src/symbols/find.c \
	src/symbols/judge.c src/symbols/judge.h \
	src/symbols/kallsyms.c src/symbols/kallsyms.h \
	src/symbols/kernel.c \
	src/symbols/lender.c \
	src/symbols/lines.c src/symbols/lines.h \
	src/symbols/perf_map.c src/symbols/perf_map.h \
	src/symbols/plt.c \
	src/symbols/probe.c src/symbols/probe.h \
	src/symbols/resolve.c \
	src/symbols/scene.c src/symbols/scene.h \
	src/symbols/state.c src/symbols/state.h \
	src/symbols/symbols.h \
	src/symbols/symtab.c src/symbols/symtab.h \
	src/symbols/words.c

# Diagnoses.

# Commands and reports.
