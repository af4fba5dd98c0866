check_PROGRAMS += test-tracks
TESTS += test-tracks
test_tracks_SOURCES = tests/unit/tracks/course.c tests/unit/tracks/road.c tests/unit/tracks/csv.c \
	tests/unit/tracks/maps.c tests/unit/tracks/fit.c tests/unit/tracks/logs.c \
	tests/unit/tracks/circuits.c tests/unit/tracks/resolve.c \
	tests/unit/tracks/networks.c tests/unit/tracks/layouts.c tests/unit/tracks/formats.c \
	tests/unit/tracks/atlas.c tests/unit/tracks/atlas.h tests/unit/tracks/loggers.c \
	tests/unit/tracks/imports.c tests/unit/tracks/imports.h
test_tracks_LDADD = $(TEST_LINK)

check-networks-long: test-tracks
	$(AM_TESTS_ENVIRONMENT) CHICANE_SEEDS=1000 CK_RUN_SUITE=networks CK_TIMEOUT_MULTIPLIER=50 ./test-tracks
LONG_CHECKS += check-networks-long
