check_PROGRAMS += test-incidents
TESTS += test-incidents
test_incidents_LDADD = $(TEST_LINK)
test_incidents_SOURCES = tests/unit/league/rig.c tests/unit/league/rig_link.c \
	tests/unit/incidents/judge.c \
	tests/unit/incidents/meddling.c tests/unit/incidents/meddling.h \
	tests/unit/incidents/ratings.c tests/unit/incidents/rooms.c \
	tests/unit/incidents/staging.c tests/unit/incidents/staging.h \
	tests/unit/incidents/verdicts.c

check-verdicts: test-incidents$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) CHICANE_SEEDS=100 CK_TIMEOUT_MULTIPLIER=100 ./test-incidents
LONG_CHECKS += check-verdicts
