EXTRA_DIST += tests/windows/wine.sh tests/windows/race.sh

check-windows: all windows
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/windows/race.sh
LONG_CHECKS += check-windows
