EXTRA_DIST += tests/bench/bench.h

if HAVE_CHECK
EXTRA_PROGRAMS += time-tracks
time_tracks_SOURCES = tests/bench/tracks.c
time_tracks_LDADD = $(TEST_LINK)
bench-tracks: time-tracks$(EXEEXT)
	./time-tracks
BENCHMARKS += bench-tracks
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-model
time_model_SOURCES = tests/bench/model.c tests/unit/model/rig.c
time_model_LDADD = $(TEST_LINK)
bench-model: time-model$(EXEEXT)
	./time-model
BENCHMARKS += bench-model
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-snapshots
time_snapshots_SOURCES = tests/bench/snapshots.c
time_snapshots_LDADD = $(TEST_LINK)
bench-snapshots: time-snapshots$(EXEEXT)
	./time-snapshots
BENCHMARKS += bench-snapshots
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-store
time_store_SOURCES = tests/bench/store.c
time_store_LDADD = $(TEST_LINK)
endif
