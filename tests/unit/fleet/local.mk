check_PROGRAMS += test-fleet
TESTS += test-fleet
test_fleet_SOURCES = tests/unit/fleet/members.c tests/unit/fleet/members.h \
	tests/unit/fleet/random.c tests/unit/fleet/rules.c tests/unit/store/fixture.c
test_fleet_LDADD = $(TEST_LINK)

check-fleet-seeds: test-fleet$(EXEEXT)
	CHICANE_SEEDS=200 CK_TIMEOUT_MULTIPLIER=20 CK_RUN_CASE=members_agree_whatever_happens ./test-fleet$(EXEEXT)
LONG_CHECKS += check-fleet-seeds
