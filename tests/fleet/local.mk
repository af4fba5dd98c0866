EXTRA_DIST += $(wildcard $(srcdir)/tests/fleet/*.sh $(srcdir)/tests/fleet/*.py)

# They mostly wait for laps, so they run side by side.
FLEET_CASES = connection history mishaps recovery sharing
check-fleet: all
	$(MAKE) $(AM_MAKEFLAGS) -j 6 -O fleet-faults $(FLEET_CASES:%=fleet-%)
fleet-faults:
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/fleet/faults.sh 8
$(FLEET_CASES:%=fleet-%):
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/fleet/$(@:fleet-%=%).sh

check-fleet-long: all time-fleet$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/fleet/faults.sh 120 $(FLEET_SEED)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/fleet/bulk.sh
LONG_CHECKS += check-fleet-long

EXTRA_DIST += tests/bench/fleet_lag.py
EXTRA_PROGRAMS += time-fleet
time_fleet_SOURCES = tests/bench/fleet.c tests/bench/made_laps.c tests/bench/made_laps.h
time_fleet_LDADD = $(TEST_LINK)
bench-fleet: all time-store$(EXEEXT) time-fleet$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/fleet.sh
BENCHMARKS += bench-fleet
