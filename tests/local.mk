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

# The model and the commands.

# Symbols.

# Findings.

# Live capture.
check_PROGRAMS += tests/unit/doubts

# The browser.

# Installation, translation and the manual.
