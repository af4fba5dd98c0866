# Builds for Windows and the browser are second builds of the same source, in cross/SYSTEM.
EXTRA_DIST += deploy/fetch-source deploy/cross/build-libraries deploy/cross/libraries.mk \
	deploy/cross/sdl-trim.h

CROSS_SETTINGS_windows = --host=x86_64-w64-mingw32
CROSS_SETTINGS_browser = --host=wasm32-unknown-emscripten --disable-shared --without-pic \
	CC=emcc AR=emar RANLIB=emranlib NM=emnm LD=wasm-ld-14 CPPFLAGS=-Qunused-arguments
# Starting emcc costs more than compiling a file, so make calls its compiler. Linking needs emcc.
CROSS_MAKE_browser = CC="clang-14 $$(emcc --cflags)" CCLD=emcc

# $(call cross_make,SYSTEM,ARGUMENTS) prepares that build, afresh if the libraries are newer, and
# runs make in it. Only there is $(CROSS_NOTICES) set, to the licences of the libraries.
# emcc needs Debian's Node modules.
cross_make = export NODE_PATH=/usr/share/nodejs && \
	libraries=$$($(srcdir)/deploy/cross/build-libraries $(1)) && \
	{ test cross/$(1)/config.status -nt "$$libraries/recipe" || rm -rf cross/$(1); } && \
	$(call configure_beside,cross/$(1),$(if $(WERROR),--enable-werror) \
		--build=$(build_triplet) CFLAGS=-O2 CPPFLAGS= LDFLAGS= $(CROSS_SETTINGS_$(1)) \
		PKG_CONFIG=pkg-config PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$$libraries/lib/pkgconfig") && \
	$(MAKE) $(AM_MAKEFLAGS) $(CROSS_MAKE_$(1)) CROSS_NOTICES="$$libraries/notices.txt" $(2)

# $(call write_notices,PACKAGES) prints the licences of all that a cross-built game holds: its
# libraries, its typeface, and what these Debian packages add.
write_notices = ( set -e; echo 'Chicane includes the following work of others.'; \
	cat '$(CROSS_NOTICES)'; for package in libstb-dev fonts-roboto-unhinted $(1); do \
		printf '\n==== %s ====\n\n' $$package; cat /usr/share/doc/$$package/copyright; done; \
	cat /usr/share/common-licenses/Apache-2.0 )

# Each is installed if it has been built.
CROSS_FOLDERS = play windows
install-data-hook:
	set -e; for folder in $(wildcard $(CROSS_FOLDERS)); do \
		rm -rf '$(DESTDIR)$(pkgdatadir)'/$$folder; \
		find $$folder -type f -exec install -D -m 644 {} '$(DESTDIR)$(pkgdatadir)/{}' ';'; done
uninstall-hook:
	rm -rf $(CROSS_FOLDERS:%='$(DESTDIR)$(pkgdatadir)/%')
