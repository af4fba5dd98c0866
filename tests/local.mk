# `make lint` and `make check-sanitize`.
EXTRA_DIST += .clang-format .clang-tidy .ci/run

SOURCE_FOLDERS = common server client-sdk tests deploy .ci
FIND_FILES = cd $(srcdir) && find $(SOURCE_FOLDERS) -type f
CONSOLE_ONLY = ^client-sdk/ps1/|^tests/ps1/console/|_ps1\.c$$

lint-format:
	$(FIND_FILES) -name '*.[ch]' | xargs clang-format --dry-run --Werror
lint-shell:
	$(FIND_FILES) | xargs grep -lE '^(#!/bin/(ba)?sh|# shellcheck shell=)' | xargs shellcheck -x
lint-tidy: $(BUILT_SOURCES)
	$(FIND_FILES) -name '*.c' | grep -vE '$(CONSOLE_ONLY)' | \
		xargs -P "$$(nproc)" -I{} nice clang-tidy --quiet {} -- -fno-caret-diagnostics \
		-std=gnu11 $(DEFS) -I. -Iclient-sdk/include -I$(abs_builddir) $(AM_CPPFLAGS)
lint: lint-format lint-shell lint-tidy tidy-ps1

SANITIZE_CFLAGS = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

sanitize/Makefile:
	$(MKDIR_P) sanitize && cd sanitize && $(abs_srcdir)/configure -q CFLAGS='$(SANITIZE_CFLAGS)'
check-sanitize: sanitize/Makefile
	$(MAKE) $(AM_MAKEFLAGS) -C sanitize check VERBOSE=1

.PHONY: lint lint-format lint-shell lint-tidy check-sanitize
