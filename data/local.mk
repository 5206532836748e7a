EXTRA_DIST += data/manual.awk data/mapview.1.in data/mapview.bash
CLEANFILES += data/mapview data/mapview.1 data/mapview.help

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
bashcompletion_DATA = data/mapview
dist_zshcompletion_DATA = data/_mapview

# bash finds a completion by the command's name.
data/mapview: $(srcdir)/data/mapview.bash
	$(AM_V_GEN)$(MKDIR_P) data && cp -f $(srcdir)/data/mapview.bash $@

# The page is made by running the program.
if !CROSS_COMPILING
man1_MANS = data/mapview.1
endif

data/mapview.1: mapview$(EXEEXT) $(srcdir)/data/manual.awk $(srcdir)/data/mapview.1.in
	$(AM_V_GEN)$(MKDIR_P) data && export LC_ALL=C ARGP_HELP_FMT=rmargin=1000,opt-doc-col=50 && \
	./mapview$(EXEEXT) --help >data/mapview.help && \
	./mapview$(EXEEXT) --demo --json -c help >>data/mapview.help && \
	$(AWK) -v version='$(PACKAGE_STRING)' -v docdir='$(docdir)' -f $(srcdir)/data/manual.awk \
		data/mapview.help $(srcdir)/data/mapview.1.in >$@.tmp && mv $@.tmp $@
