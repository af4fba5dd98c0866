check_PROGRAMS += test-pilot
TESTS += test-pilot
test_pilot_SOURCES = tests/unit/pilot/circuits.c tests/unit/pilot/driving.c \
	tests/unit/pilot/contest.c tests/unit/pilot/contest.h \
	tests/unit/pilot/outing.c tests/unit/pilot/outing.h
test_pilot_LDADD = $(TEST_LINK)
