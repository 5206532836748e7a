noinst_LIBRARIES = libmapview.a
LIBMAPVIEW = libmapview.a $(CORE_LIBS) $(LIBINTL)

libmapview_a_SOURCES = \
	src/base/error.c src/base/error.h \
	src/base/hash.h \
	src/base/i18n.c src/base/i18n.h \
	src/base/order.h \
	src/base/progress.c src/base/progress.h \
	src/base/table.c src/base/table.h \
	src/base/thread.c src/base/thread.h \
	src/base/text.c src/base/text.h

# Bytes to ordered records.
libmapview_a_SOURCES += \
	src/perfdata/attr.c src/perfdata/attr.h \
	src/perfdata/attr_map.c src/perfdata/attr_map.h \
	src/perfdata/bounds.c src/perfdata/bounds.h \
	src/perfdata/cursor.h \
	src/perfdata/entry.h \
	src/perfdata/format.h \
	src/perfdata/header.c src/perfdata/header.h \
	src/perfdata/inflater.c src/perfdata/inflater.h \
	src/perfdata/info.c src/perfdata/info.h \
	src/perfdata/input.c src/perfdata/input.h \
	src/perfdata/mapping.c src/perfdata/mapping.h \
	src/perfdata/outbox.c src/perfdata/outbox.h \
	src/perfdata/reader.c src/perfdata/reader.h \
	src/perfdata/record.c src/perfdata/record.h \
	src/perfdata/recording.c src/perfdata/recording.h \
	src/perfdata/scanner.c src/perfdata/scanner.h \
	src/perfdata/sorter.c src/perfdata/sorter.h \
	src/perfdata/spool.c src/perfdata/spool.h \
	src/perfdata/tracing.c src/perfdata/tracing.h

# And back to bytes.
libmapview_a_SOURCES += \
	src/perfdata/buildids.c src/perfdata/buildids.h \
	src/perfdata/encode.c src/perfdata/encode.h \
	src/perfdata/outfile.c src/perfdata/outfile.h \
	src/perfdata/storage.c src/perfdata/storage.h \
	src/perfdata/writer.c src/perfdata/writer.h

# The kernel to the same records.
libmapview_a_SOURCES += \
	src/live/capture.c src/live/capture.h \
	src/live/census.c src/live/census.h \
	src/live/child.c src/live/child.h \
	src/live/doubts.c src/live/doubts.h \
	src/live/events.c src/live/events.h \
	src/live/followed.c src/live/followed.h \
	src/live/host.c src/live/host.h \
	src/live/layout.h \
	src/live/proc.c src/live/proc.h \
	src/live/ranges.c src/live/ranges.h \
	src/live/recorder.c src/live/recorder.h \
	src/live/refusal.c src/live/refusal.h \
	src/live/relay.c src/live/relay.h \
	src/live/reread.c src/live/reread.h \
	src/live/rings.c src/live/rings.h \
	src/live/sieve.c src/live/sieve.h \
	src/live/stream.c src/live/stream.h \
	src/live/system.c src/live/system.h \
	src/live/tracefs.c src/live/tracefs.h

# Tasks, groups, maps and their past.
libmapview_a_SOURCES += \
	src/model/chain.h \
	src/model/exec_guess.c src/model/exec_guess.h \
	src/model/files.c src/model/files.h \
	src/model/fixups.c src/model/fixups.h \
	src/model/groups.c src/model/groups.h \
	src/model/history.c src/model/history.h \
	src/model/holders.c src/model/holders.h \
	src/model/maptree.c src/model/maptree.h \
	src/model/model.c src/model/model.h \
	src/model/nodes.c src/model/nodes.h \
	src/model/past.c src/model/past.h \
	src/model/replay.c \
	src/model/rules.c src/model/rules.h \
	src/model/sample.c src/model/sample.h \
	src/model/search.c src/model/search.h \
	src/model/slots.c src/model/slots.h \
	src/model/store.h \
	src/model/syscalls.c src/model/syscalls.h \
	src/model/tasks.c src/model/tasks.h \
	src/model/tracepoints.c src/model/tracepoints.h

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
libmapview_a_SOURCES += \
	src/findings/chains.c src/findings/chains.h \
	src/findings/findings.c src/findings/findings.h \
	src/findings/gaps.c src/findings/gaps.h \
	src/findings/kinds.c src/findings/kinds.h \
	src/findings/notes.c src/findings/notes.h \
	src/findings/owners.c src/findings/owners.h \
	src/findings/survey.c src/findings/survey.h \
	src/findings/sweep.c src/findings/sweep.h \
	src/findings/tolls.c src/findings/tolls.h \
	src/findings/wording.c src/findings/wording.h
libmapview_a_SOURCES += src/query/reports/findings.c src/query/reports/stack.c

# Commands and reports.
libmapview_a_SOURCES += \
	src/query/advice.h \
	src/query/cell.c src/query/cell.h \
	src/query/command.c src/query/command.h \
	src/query/describe.c src/query/describe.h \
	src/query/difference.c src/query/difference.h \
	src/query/effect.c src/query/effect.h \
	src/query/filter.c src/query/filter.h \
	src/query/forerunner.c src/query/forerunner.h \
	src/query/lookup.c src/query/lookup.h \
	src/query/moves.c src/query/moves.h \
	src/query/parse.c src/query/parse.h \
	src/query/report.c src/query/report.h \
	src/query/reports/compare.c \
	src/query/reports/diff.c src/query/reports/diff.h \
	src/query/reports/events.c \
	src/query/reports/files.c \
	src/query/reports/help.c \
	src/query/reports/history.c \
	src/query/reports/lineage.c \
	src/query/reports/maps.c \
	src/query/reports/ownership.c src/query/reports/ownership.h \
	src/query/reports/ownership_text.c \
	src/query/reports/profile.c src/query/reports/profile.h \
	src/query/reports/reports.c src/query/reports/reports.h \
	src/query/reports/samples.c \
	src/query/reports/splits.c \
	src/query/reports/summary.c \
	src/query/reports/tasks.c \
	src/query/reports/top.c \
	src/query/reports/who.c \
	src/query/session.c src/query/session.h \
	src/query/sheet.c \
	src/query/step.c \
	src/query/touches.c src/query/touches.h \
	src/query/tree.c src/query/tree.h \
	src/query/write.c src/query/write.h
