SUBDIRS = po
ARFLAGS = cr

AM_CPPFLAGS = -I$(top_srcdir)/src -I$(top_srcdir) -DLOCALEDIR='"$(localedir)"' $(CORE_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra

EXTRA_DIST =
CLEANFILES =

include src/local.mk
include ui/local.mk
include demo/local.mk
include tests/local.mk
EXTRA_DIST += tests/lib/perfdata.py
