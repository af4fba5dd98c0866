check_PROGRAMS += test-tracks
TESTS += test-tracks
test_tracks_SOURCES = tests/unit/tracks/course.c tests/unit/tracks/road.c tests/unit/tracks/csv.c \
	tests/unit/tracks/maps.c tests/unit/tracks/fit.c tests/unit/tracks/logs.c \
	tests/unit/tracks/circuits.c tests/unit/tracks/resolve.c \
	tests/unit/tracks/imports.c tests/unit/tracks/imports.h
test_tracks_LDADD = $(TEST_LINK)
