libtestsupport_a_SOURCES += tests/sim/truth/truth.c tests/sim/truth/truth.h

check_PROGRAMS += test-truth
TESTS += test-truth
test_truth_SOURCES = tests/sim/scenario.c tests/sim/truth/chaos.c tests/sim/truth/field.c \
	tests/sim/truth/field.h tests/sim/truth/gaps.c tests/sim/truth/results.c \
	tests/sim/truth/starts.c tests/sim/truth/stewards.c tests/sim/truth/rules.c
test_truth_LDADD = $(TEST_LINK)

# Five weekends for each seed.
check-weekends: test-truth$(EXEEXT)
	CHICANE_SIM_SEEDS=200 CK_RUN_SUITE=chaos CK_TIMEOUT_MULTIPLIER=100 ./test-truth$(EXEEXT)
LONG_CHECKS += check-weekends
