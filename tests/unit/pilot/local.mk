check_PROGRAMS += test-pilot
TESTS += test-pilot
test_pilot_SOURCES = tests/unit/pilot/circuits.c tests/unit/pilot/driving.c \
	tests/unit/pilot/pits.c \
	tests/unit/pilot/contest.c tests/unit/pilot/contest.h \
	tests/unit/pilot/outing.c tests/unit/pilot/outing.h
test_pilot_LDADD = $(TEST_LINK)

EXTRA_PROGRAMS += test-strategy
test_strategy_SOURCES = tests/unit/pilot/choices.c tests/unit/pilot/pits.c \
	tests/unit/pilot/contest.c tests/unit/pilot/outing.c
test_strategy_LDADD = $(TEST_LINK)
check-strategy: test-strategy$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) CHICANE_SEEDS=25 CK_TIMEOUT_MULTIPLIER=100 ./test-strategy$(EXEEXT)
LONG_CHECKS += check-strategy
