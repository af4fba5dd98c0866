check_PROGRAMS += test-copies
TESTS += test-copies
test_copies_SOURCES = tests/unit/copies/board.c tests/unit/copies/laps.h \
	tests/unit/copies/people.c tests/unit/copies/thieves.c tests/unit/scene/outing.c
test_copies_LDADD = $(TEST_LINK)

# Prints the two rates, from 1,000 drivers on each track.
check-copies-long: test-copies$(EXEEXT)
	CHICANE_DRIVERS=1000 CK_TIMEOUT_MULTIPLIER=10 ./test-copies$(EXEEXT)
LONG_CHECKS += check-copies-long
