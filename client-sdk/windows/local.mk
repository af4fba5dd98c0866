# `make windows` fills windows/ with the game, the bot, the SDK and their installer.
EXTRA_DIST += client-sdk/windows/chicane.ico client-sdk/windows/installer.nsi \
	client-sdk/windows/program.manifest

windows:
	+$(call cross_make,windows,windows-files FILES='$(abs_builddir)/windows')
.PHONY: windows windows-files tidy-windows

if FOR_WINDOWS
chicane_bot_SOURCES += client-sdk/windows/resources.rc
chicane_bot_LDFLAGS = -all-static
libchicane_la_LDFLAGS += -Wc,-static-libgcc
if HAVE_SDL
chicane_LDFLAGS = -all-static
chicane_SOURCES += client-sdk/windows/resources.rc client-sdk/windows/start.c
endif
endif

.rc.o:
	$(AM_V_GEN)$(WINDRES) -I $(<D) $< $@
client-sdk/windows/resources.o: client-sdk/windows/chicane.ico client-sdk/windows/program.manifest

# The folder is replaced last, since a running server may be serving it.
windows-files: all
	rm -rf files && $(MKDIR_P) files/chicane-sdk/include/chicane
	cp chicane.exe chicane-bot.exe files
	cp .libs/libchicane-1.dll .libs/libchicane.dll.a $(srcdir)/client-sdk/examples/drive.c \
		files/chicane-sdk
	$(STRIP) files/*.exe files/chicane-sdk/*.dll
	sed -E '/^EXPORTS/i LIBRARY libchicane-1.dll' .libs/libchicane-1.dll.def \
		>files/chicane-sdk/libchicane.def
	cp $(pkginclude_HEADERS:%=$(srcdir)/%) files/chicane-sdk/include/chicane
	$(call write_notices,mingw-w64-common nsis-common) >files/notices.txt
	makensis -V2 -WX -DVERSION=$(VERSION) -DFILES='$(abs_builddir)/files' \
		-DICON='$(abs_srcdir)/client-sdk/windows/chicane.ico' \
		$(srcdir)/client-sdk/windows/installer.nsi
	rm -rf '$(FILES)' && mv files '$(FILES)'

tidy-windows:
	cd $(srcdir) && clang-tidy --quiet host/sockets.c host/windows*.c client-sdk/windows/*.c -- \
		-fno-caret-diagnostics --target=x86_64-w64-mingw32 -std=gnu11 -D_GNU_SOURCE -I. \
		-isystem /usr/x86_64-w64-mingw32/include
