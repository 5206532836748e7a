SUBDIRS = po
ARFLAGS = cr

AM_CPPFLAGS = -I$(top_srcdir)/src -I$(top_srcdir) -DLOCALEDIR='"$(localedir)"' $(CORE_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra

EXTRA_DIST = bootstrap tests/lib/perfdata.py
CLEANFILES =

include src/local.mk
include ui/local.mk
include data/local.mk
include demo/local.mk
include doc/local.mk
include bench/local.mk
include tests/local.mk

if !HAVE_CMOCKA
# Through a variable, since automake would take the plain name for a replacement of its own rule.
CHECK_TARGET = check-recursive
$(CHECK_TARGET): cmocka-is-missing
cmocka-is-missing:
	@echo 'The tests need cmocka (Debian: libcmocka-dev, Fedora: libcmocka-devel).' \
		'Install it, and run configure again.' >&2; exit 1
endif

# Runs the tests on a build of its own, and writes coverage/index.html. Needs gcc and gcovr.
coverage:
	$(MKDIR_P) coverage
	cd coverage && $(abs_top_srcdir)/configure --quiet CC=gcc \
		CFLAGS='-O0 -g --coverage -fprofile-update=atomic'
	find coverage \( -name '*.gcda' -o -name '*conftest.gcno' \) -exec rm {} +
	-$(MAKE) -C coverage check INSTALL_TESTS=
	cd $(top_srcdir) && gcovr --filter src/ --filter ui/ --txt \
		--html-details $(abs_builddir)/coverage/index.html $(abs_builddir)/coverage

# The translations as they are installed, for ./bootstrap run and the tests.
all-local:
	@for po in $(srcdir)/po/*.po; do \
		folder=locale/$$(basename $$po .po)/LC_MESSAGES; \
		test $$folder/$(PACKAGE).mo -nt $$po || \
		{ $(MKDIR_P) $$folder && $(MSGFMT) --check -o $$folder/$(PACKAGE).mo $$po; } || exit; \
	done

clean-local:
	rm -rf coverage bench-data locale

.PHONY: cmocka-is-missing coverage
