EXTRA_DIST += $(wildcard $(srcdir)/tests/e2e/*.sh $(srcdir)/tests/e2e/*.py)
TESTS += tests/e2e/weekend.sh
TESTS += tests/e2e/tracks.sh

TESTS += tests/e2e/protocol.sh tests/e2e/binding.sh
EXTRA_PROGRAMS += test-flood
test_flood_SOURCES = tests/e2e/flood.c
check-flood: all test-flood$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/e2e/flood.sh
LONG_CHECKS += check-flood
TESTS += tests/e2e/daemon.sh
TESTS += tests/e2e/proofs.sh

TESTS += tests/e2e/store.sh tests/e2e/store-damage.sh tests/e2e/admin.sh
check-store-kills check-store-full-disk: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/e2e/$(@:check-%=%).sh
LONG_CHECKS += check-store-full-disk check-store-kills

TESTS += tests/e2e/sdk.sh tests/e2e/relay.sh
check_PROGRAMS += test-relay
test_relay_SOURCES = tests/e2e/relay.c
test_relay_LDADD = $(TEST_LINK)
check-relay: all test-relay$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/e2e/relay-long.sh
LONG_CHECKS += check-relay
TESTS += tests/e2e/web.sh tests/e2e/desk.sh
check-web-browser: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/e2e/web-browser.sh
LONG_CHECKS += check-web-browser

TESTS += tests/e2e/laps.sh
check-real-circuit: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/e2e/laps.sh tracks-csv/Silverstone.csv
LONG_CHECKS += check-real-circuit
TESTS += tests/e2e/game.sh
EXTRA_PROGRAMS += test-finder
test_finder_SOURCES = tests/e2e/finder.c
test_finder_LDADD = $(CLIENT_LINK)
check-lan: all test-finder$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/e2e/lan.sh
LONG_CHECKS += check-lan
TESTS += tests/e2e/fixtures.sh tests/e2e/fixtures-fleet.sh tests/e2e/skips.sh tests/e2e/ctl.sh
EXTRA_DIST += tests/fixtures
TESTS += tests/e2e/lobby.sh
