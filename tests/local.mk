# `make lint`, the sanitizers and `make coverage`.
EXTRA_DIST += .clang-format .clang-tidy .eslintrc.json .flake8 .ci/run tests/coverage.sh

SOURCE_FOLDERS = common host server client-sdk tests deploy .ci
FIND_FILES = cd $(srcdir) && find $(SOURCE_FOLDERS) -type f
CONSOLE_ONLY = ^client-sdk/ps1/|^tests/ps1/console/|_ps1\.c$$
BROWSER_ONLY = ^client-sdk/browser/
WINDOWS_ONLY = ^client-sdk/windows/|^host/windows

lint-format:
	$(FIND_FILES) -name '*.[ch]' | xargs clang-format --dry-run --Werror
lint-shell:
	$(FIND_FILES) | xargs grep -lE '^(#!/bin/(ba)?sh|# shellcheck shell=)' | xargs shellcheck -x
lint-tidy: $(BUILT_SOURCES)
	$(FIND_FILES) -name '*.c' | grep -vE '$(CONSOLE_ONLY)|$(WINDOWS_ONLY)|$(BROWSER_ONLY)' | \
		xargs -P "$$(nproc)" -I{} nice clang-tidy --quiet {} -- -fno-caret-diagnostics \
		-std=gnu11 $(DEFS) -I. -Iclient-sdk/include -I$(abs_builddir) $(AM_CPPFLAGS)

# $(call scripts,SUFFIX) lists those that are linted. Tests need no types.
UNLINTED = ^server/web/assets/(dates|lap|live)\.js$$|^tests/e2e/(chromium|protocol_client|web_browser)\.py$$
scripts = $(FIND_FILES) -name '*.$(1)' | grep -vE '$(UNLINTED)'
lint-javascript:
	$(call scripts,js) | NODE_PATH=/usr/share/nodejs xargs -r eslint -f unix --max-warnings 0
	$(call scripts,js) | grep -v ^tests/ | xargs -r tsc --allowJs --checkJs --strict --noEmit \
		--target es2020 --module es2020 --moduleResolution node --lib es2020,dom,dom.iterable
lint-python:
	$(call scripts,py) | xargs -r flake8
	$(call scripts,py) | grep -v ^tests/ | xargs -r mypy --strict --cache-dir /dev/null
lint: lint-format lint-shell lint-javascript lint-python lint-tidy tidy-ps1 tidy-windows tidy-browser

SANITIZE_CFLAGS = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

# $(call configure_beside,FOLDER,SETTINGS) prepares a second build with other flags. It works from
# a copy of the distributed files, since configure refuses a tree that is configured in place.
configure_beside = $(MKDIR_P) $(1) && $(MAKE) $(AM_MAKEFLAGS) distdir distdir=$(1)/source && cd $(1) && \
	{ test -f Makefile || source/configure -q $(2); }

check-sanitize:
	+$(call configure_beside,sanitize,CFLAGS='$(SANITIZE_CFLAGS)')
	$(AM_TESTS_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C sanitize check VERBOSE=1

check-threads:
	+$(call configure_beside,threads,--without-sdl CFLAGS='-O1 -g -fsanitize=thread')
	$(AM_TESTS_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C threads run-threaded-tests
run-threaded-tests: export TSAN_OPTIONS = halt_on_error=1
run-threaded-tests: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) chicaned chicanectl chicane-bot test-store test-web test-browsers
	$(AM_TESTS_ENVIRONMENT) CK_RUN_SUITE=writer ./test-store && CK_RUN_SUITE=limits ./test-web && \
		bash $(srcdir)/tests/e2e/threads.sh

check-without-libcheck:
	+$(call configure_beside,untested,--without-check)
	for target in check check-model; do \
		! $(MAKE) $(AM_MAKEFLAGS) -C untested $$target >untested/said 2>&1 && \
		grep 'need libcheck' untested/said || exit 1; done
LONG_CHECKS += check-without-libcheck

# Of the lines that `make check` runs. A failed test fails this too, after the report.
coverage:
	@command -v gcovr >/dev/null || { echo 'gcovr is missing (Debian: gcovr)' >&2; exit 1; }
	+$(call configure_beside,coverage,CFLAGS='-O1 -g --coverage')
	find coverage -name '*.gcda' -delete
	$(AM_TESTS_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C coverage check; status=$$?; \
		bash $(srcdir)/tests/coverage.sh coverage && exit $$status

distclean-local:
	rm -rf cross play windows coverage untested threads sanitize fuzz packages

.PHONY: lint lint-format lint-shell lint-javascript lint-python lint-tidy check-sanitize \
	check-threads run-threaded-tests coverage
