EXTRA_DIST += $(wildcard $(srcdir)/tests/browser/*.sh $(srcdir)/tests/browser/*.py)

check-browser: all browser
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/play.sh chromium
.PHONY: check-browser

check-browser-long: all browser
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/play.sh firefox nginx phone graphics \
		pad_and_sound hidden_tab carried_key settings watching mistakes wrong_room menus
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/demo.sh
LONG_CHECKS += check-browser-long

EXTRA_PROGRAMS += test-rammer
test_rammer_SOURCES = tests/browser/rammer.c
test_rammer_LDADD = $(CLIENT_LINK) -lm
check-desk: all browser test-rammer$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/night.sh 1280
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/night.sh 375 nginx
LONG_CHECKS += check-desk

check-browser-fleet: all browser
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/fleet.sh
LONG_CHECKS += check-browser-fleet

bench-first-visit: all browser
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/play.sh first_visit
.PHONY: bench-first-visit
