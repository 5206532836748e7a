# Every test speaks TAP: cmocka programs in unit/, and Python scripts that run the real program.
TEST_EXTENSIONS = .py
LOG_DRIVER = $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = python3 -B $(top_srcdir)/tests/lib/tap.py
AM_TESTS_ENVIRONMENT = \
	export CMOCKA_MESSAGE_OUTPUT=TAP G_SLICE=always-malloc CC='$(CC)' \
	MAPVIEW='$(abs_top_builddir)/mapview';

LDADD = $(LIBMAPVIEW) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS) $(SCRIPT_TESTS)
EXTRA_DIST += $(SCRIPT_TESTS) tests/lib/tap.py tests/lib/harness.py tests/unit/unit.h

check_PROGRAMS = tests/unit/text
SCRIPT_TESTS =

# Reading recordings.
BUILDER = tests/unit/builder.c tests/unit/builder.h
check_PROGRAMS += tests/unit/cursor tests/unit/record tests/unit/order tests/unit/damage
tests_unit_damage_SOURCES = tests/unit/damage.c $(BUILDER)
tests_unit_order_SOURCES = tests/unit/order.c $(BUILDER)
SCRIPT_TESTS += tests/formats/recorded.py tests/formats/constructed.py tests/formats/damage.py \
	tests/formats/browser.py
EXTRA_DIST += tests/lib/reading.py tests/programs/churn.c

# Built by tests/fuzz/run, with clang.
EXTRA_PROGRAMS = tests/fuzz/reader tests/fuzz/commands
FUZZ = tests/fuzz/fuzz.c tests/fuzz/fuzz.h
tests_fuzz_reader_SOURCES = tests/fuzz/reader.c $(FUZZ)
tests_fuzz_reader_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_commands_SOURCES = tests/fuzz/commands.c $(FUZZ)
tests_fuzz_commands_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/run tests/fuzz/seeds.py
CLEANFILES += $(EXTRA_PROGRAMS)

# The model and the commands.
check_PROGRAMS += tests/unit/tasks tests/unit/fixups tests/unit/maptree tests/unit/random_history
check_PROGRAMS += tests/unit/session
tests_unit_tasks_SOURCES = tests/unit/tasks.c $(BUILDER)
tests_unit_fixups_SOURCES = tests/unit/fixups.c $(BUILDER)
tests_unit_session_SOURCES = tests/unit/session.c $(BUILDER)
tests_unit_maptree_SOURCES = tests/unit/maptree.c tests/unit/unit.h
tests_unit_random_history_SOURCES = tests/unit/random_history.c $(BUILDER)
SCRIPT_TESTS += \
	tests/commands/moves.py \
	tests/commands/output.py \
	tests/commands/processes.py \
	tests/commands/reports.py \
	tests/commands/typing_in.py
EXTRA_DIST += tests/lib/family.py tests/programs/lives.c
SCRIPT_TESTS += tests/model/kernel.py tests/model/perf.py tests/model/stories.py

# Symbols.
SCRIPT_TESTS += \
	tests/symbols/jit.py \
	tests/symbols/lines.py \
	tests/symbols/reports.py \
	tests/symbols/sources.py \
	tests/symbols/wrong_names.py
EXTRA_DIST += \
	tests/lib/naming.py \
	tests/programs/burn.h \
	tests/programs/freestanding.c \
	tests/programs/jit_code.c \
	tests/programs/named.c \
	tests/programs/plugin_host.c \
	tests/programs/remapped_text.c \
	tests/programs/shapes.cpp \
	tests/programs/shapes.rs

# Findings.
SCRIPT_TESTS += \
	tests/findings/healthy.py \
	tests/findings/nameless.py \
	tests/findings/perf_errors.py \
	tests/findings/stack.py \
	tests/findings/unowned.py
EXTRA_DIST += tests/lib/scenes.py tests/programs/troubles.c

# Live capture.
check_PROGRAMS += tests/unit/doubts
SCRIPT_TESTS += tests/live/attach.py tests/live/commands.py tests/live/saving.py \
	tests/live/in_terminal.py tests/live/refusals.py
EXTRA_DIST += tests/lib/watching.py tests/programs/confined.c tests/programs/patient.c tests/programs/restless.c

# The browser.
SCRIPT_TESTS += \
	tests/browser/keys.py tests/browser/live.py tests/browser/monkey.py \
	tests/browser/problems.py tests/browser/prompt.py tests/browser/screens.py \
	tests/browser/terminals.py
EXTRA_DIST += tests/lib/browsing.py tests/lib/terminal.py \
	tests/browser/screens/ascii.txt tests/browser/screens/chart.txt \
	tests/browser/screens/chart_fit.txt tests/browser/screens/fixups.txt \
	tests/browser/screens/help.txt tests/browser/screens/huge.txt \
	tests/browser/screens/lineage.txt tests/browser/screens/lives.txt \
	tests/browser/screens/losses.txt tests/browser/screens/main.txt \
	tests/browser/screens/names.txt tests/browser/screens/panes.txt \
	tests/browser/screens/reports.txt tests/browser/screens/rows.txt \
	tests/browser/screens/rules.txt tests/browser/screens/sides.txt \
	tests/browser/screens/small.txt tests/browser/screens/steps.txt \
	tests/browser/screens/tasks.txt tests/browser/screens/timeline.txt \
	tests/browser/screens/watch.txt tests/browser/screens/wide.txt

# Installation, translation and the manual.
SCRIPT_TESTS += tests/install/completion.py tests/install/demo.py tests/install/manual_page.py
SCRIPT_TESTS += tests/manual/examples.py tests/manual/reference.py
SCRIPT_TESTS += tests/translation/batch.py tests/translation/browser.py
EXTRA_DIST += tests/lib/german.py tests/lib/manual.py
# These build the project twice over. `make check INSTALL_TESTS=` leaves them out.
INSTALL_TESTS = tests/install/install.py
TESTS += $(INSTALL_TESTS)
EXTRA_DIST += $(INSTALL_TESTS)
