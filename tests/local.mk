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

# $(call configure_beside,FOLDER,SETTINGS) prepares a second build with other flags. It works from
# a copy of the distributed files, since configure refuses a tree that is configured in place.
configure_beside = $(MKDIR_P) $(1) && $(MAKE) $(AM_MAKEFLAGS) distdir distdir=$(1)/source && cd $(1) && \
	{ test -f Makefile || source/configure -q $(2); }

check-sanitize:
	+$(call configure_beside,sanitize,CFLAGS='$(SANITIZE_CFLAGS)')
	$(AM_TESTS_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C sanitize check VERBOSE=1

distclean-local:
	rm -rf sanitize fuzz packages

.PHONY: lint lint-format lint-shell lint-tidy check-sanitize
