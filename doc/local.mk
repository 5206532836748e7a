dist_doc_DATA = \
	doc/architecture.md \
	doc/browser.md \
	doc/browser.png \
	doc/findings.md \
	doc/formats.md \
	doc/guide.md \
	doc/live.md \
	doc/model.md \
	doc/performance.md \
	doc/reference.md \
	doc/symbols.md

examplesdir = $(docdir)/examples
dist_examples_DATA = doc/examples/host.c doc/examples/plugin.c doc/examples/walk.c

EXTRA_DIST += doc/screenshot.py
