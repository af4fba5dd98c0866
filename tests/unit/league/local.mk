check_PROGRAMS += test-league
TESTS += test-league
test_league_LDADD = $(TEST_LINK)
test_league_SOURCES = tests/unit/league/rig.c tests/unit/league/rig.h \
	tests/unit/league/rig_link.c \
	tests/unit/league/access.c tests/unit/league/access_model.c tests/unit/league/privacy.c \
	tests/unit/league/admin.c tests/unit/league/config.c \
	tests/unit/league/hotlap.c tests/unit/league/joining.c tests/unit/league/names.c \
	tests/unit/league/drain.c tests/unit/league/notices.c tests/unit/league/pushing.c \
	tests/unit/league/races.c tests/unit/league/schedule.c tests/unit/league/utc.c

check-access-model: test-league$(EXEEXT)
	CHICANE_SEEDS=1000 CK_TIMEOUT_MULTIPLIER=100 CK_RUN_SUITE=access_model ./test-league
LONG_CHECKS += check-access-model

EXTRA_PROGRAMS += test-league-day
test_league_day_SOURCES = tests/unit/league/rig.c tests/unit/league/rig_link.c \
	tests/unit/league/day.c
test_league_day_LDADD = $(TEST_LINK)
check-league-day: test-league-day$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) CK_TIMEOUT_MULTIPLIER=100 ./test-league-day
LONG_CHECKS += check-league-day
