# `make browser` fills play/ with the game in WebAssembly and its page, which chicaned serves.
PAGE_FILES = $(addprefix client-sdk/browser/,index.html play.css elements.js files.js keyboard.js \
	keys.js loop.js network.js page.js request.js servers.js start.js touch.js transport.js)
EXTRA_DIST += $(PAGE_FILES) client-sdk/browser/game.d.ts

browser:
	+$(call cross_make,browser,browser-files FILES='$(abs_builddir)/play')
.PHONY: browser browser-files tidy-browser

if FOR_BROWSER
libhost_la_SOURCES += client-sdk/browser/host.c
EXTRA_LIBRARIES = libpage.a
libpage_a_SOURCES = client-sdk/browser/main.c client-sdk/browser/page.h
# The software renderer is more than twice as fast with it.
AM_CFLAGS += -msimd128
endif

# The scene alone takes 56 MB. SDL's sound needs the two functions without saying so.
BROWSER_LINK = -O2 -msimd128 --no-entry -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 \
	-sINITIAL_MEMORY=96MB -sALLOW_MEMORY_GROWTH -sMAX_WEBGL_VERSION=2 -sDYNAMIC_EXECUTION=0 \
	-sEXPORTED_RUNTIME_METHODS=ccall,FS \
	'-sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=$$autoResumeAudioContext,$$dynCall'
game.js: $(libpage_a_OBJECTS) libgame.a $(SDK_PARTS)
	$(AM_V_GEN)emcc $(BROWSER_LINK) -o $@ $(libpage_a_OBJECTS) libgame.a \
		$(SDK_PARTS:%.la=.libs/%.a) $(COMMON_LIBS) $(GAME_LIBS)

# The folder is replaced last, since a running server may be serving it.
browser-files: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) game.js
	rm -rf files && mkdir files
	cp game.js game.wasm $(PAGE_FILES:%=$(srcdir)/%) files
	$(call write_notices,emscripten) >files/notices.txt
	chmod 644 files/* && gzip -9 -k -n files/*
	rm -rf '$(FILES)' && mv files '$(FILES)'

# With this machine's SDL, whose headers are the same.
tidy-browser:
	cd $(srcdir) && clang-tidy --quiet client-sdk/browser/*.c -- -fno-caret-diagnostics -std=gnu11 \
		-I. -Iclient-sdk/include $(AM_CPPFLAGS) \
		-idirafter /usr/share/emscripten/cache/sysroot/include
