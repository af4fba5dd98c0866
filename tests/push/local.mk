EXTRA_DIST += $(wildcard $(srcdir)/tests/push/*.sh $(srcdir)/tests/push/*.py)
TESTS += tests/push/events.sh
check-events-crowd: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/push/crowd.sh
LONG_CHECKS += check-events-crowd
