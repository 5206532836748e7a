EXTRA_DIST += bench/capture.py
EXTRA_DIST += bench/keys.py
EXTRA_DIST += bench/inputs.py bench/load.c bench/measure.py bench/run.py bench/shapes.py

# make bench [SECTIONS='peers growth ...'] [SEED=N] [SCALE=N] [BENCH_DIR=FOLDER]
BENCH_DIR = bench-data
bench: mapview$(EXEEXT)
	@PYTHONPATH=$(abs_top_srcdir)/tests/lib \
		python3 -B $(srcdir)/bench/run.py ./mapview$(EXEEXT) '$(BENCH_DIR)' $(SECTIONS)

.PHONY: bench
