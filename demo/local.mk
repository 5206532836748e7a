mapview_SOURCES += ui/demo.c ui/demo.h
CLEANFILES += demo/bytes.inc
EXTRA_DIST += demo/README.md demo/demo.data demo/remake demo/scrub.py \
	demo/editor.c demo/game.c demo/level.c demo/shell.c demo/work.h

ui/mapview-demo.$(OBJEXT): demo/bytes.inc

demo/bytes.inc: $(srcdir)/demo/demo.data
	$(AM_V_GEN)$(MKDIR_P) demo && \
	od -An -v -tu1 $(srcdir)/demo/demo.data | sed 's/[0-9][0-9]*/&,/g' >$@.tmp && mv $@.tmp $@
