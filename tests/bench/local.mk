EXTRA_DIST += tests/bench/bench.h
