EXTRA_DIST += $(wildcard $(srcdir)/tests/browser/*.sh $(srcdir)/tests/browser/*.py)

check-browser: all browser
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/browser/play.sh chromium
.PHONY: check-browser
