# The harness, which any test program may use.
libtestsupport_a_SOURCES += \
	tests/sim/exports.c tests/sim/exports.h \
	tests/sim/network.c tests/sim/network.h tests/sim/sim.c tests/sim/sim.h \
	tests/sim/sim_client.c tests/sim/sim_store.c client-sdk/bot/tracks.c

check_PROGRAMS += test-sim
TESTS += test-sim
test_sim_SOURCES = tests/sim/scenario.c tests/sim/scenario.h tests/sim/bad_networks.c \
	tests/sim/driving.c tests/sim/knocks.c tests/sim/liveries.c \
	tests/sim/replays.c tests/sim/smoothness.c tests/sim/upsets.c \
	tests/sim/sceneries.c tests/sim/strategy.c tests/sim/visits.c
test_sim_LDADD = $(TEST_LINK)

check-sim-seeds: test-sim$(EXEEXT)
	CHICANE_SIM_SEEDS=40 ./test-sim$(EXEEXT)
LONG_CHECKS += check-sim-seeds

EXTRA_PROGRAMS += test-server-day
test_server_day_SOURCES = tests/sim/day.c
test_server_day_LDADD = $(TEST_LINK)
# glibc would count the freed blocks in its thread cache as in use.
check-server-day: test-server-day$(EXEEXT)
	GLIBC_TUNABLES=glibc.malloc.tcache_count=0 CK_TIMEOUT_MULTIPLIER=100 ./test-server-day$(EXEEXT)
LONG_CHECKS += check-server-day

check_PROGRAMS += test-championship
TESTS += test-championship
test_championship_SOURCES = tests/sim/championship/circuits.c tests/sim/championship/circuits.h \
	tests/sim/championship/cup.c tests/sim/championship/cup.h \
	tests/sim/championship/entries.c tests/sim/championship/points.c \
	tests/sim/championship/rounds.c tests/sim/championship/whole.c
test_championship_LDADD = $(TEST_LINK)

check_PROGRAMS += test-weekends
TESTS += test-weekends
test_weekends_SOURCES = tests/sim/season.c tests/sim/weekends.c
test_weekends_LDADD = $(TEST_LINK)
