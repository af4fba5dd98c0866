pkginclude_HEADERS = client-sdk/include/chicane/version.h
pkginclude_HEADERS += \
	client-sdk/include/chicane/client.h client-sdk/include/chicane/keys.h \
	client-sdk/include/chicane/pilot.h client-sdk/include/chicane/pipe.h \
	client-sdk/include/chicane/practice.h client-sdk/include/chicane/race.h \
	client-sdk/include/chicane/reason.h client-sdk/include/chicane/replay.h \
	client-sdk/include/chicane/secure.h client-sdk/include/chicane/track.h \
	client-sdk/include/chicane/fleet.h client-sdk/include/chicane/strategy.h \
	client-sdk/include/chicane/types.h client-sdk/include/chicane/udp.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = client-sdk/chicane.pc

SDK_PARTS = libsdk.la libhost.la libcommon.la libproto.la
lib_LTLIBRARIES = libchicane.la
libchicane_la_SOURCES =
libchicane_la_LIBADD = $(SDK_PARTS) $(COMMON_LIBS) $(HOST_LIBS)
libchicane_la_LDFLAGS = -version-info 2:0:1 -no-undefined -export-symbols-regex '^chicane_[a-z]'

# One object in which only chicane_* is global, so no internal name can clash with a game's.
staticlibdir = $(libdir)
staticlib_DATA = libchicane.a
CLEANFILES += libchicane.a libchicane.o
libchicane.a: $(SDK_PARTS)
	$(AM_V_GEN)$(LD) -r -o libchicane.o --whole-archive $(SDK_PARTS:%.la=.libs/%.a)
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbol='chicane_[a-z]*' libchicane.o
	$(AM_V_at)rm -f $@ && $(AR) rcs $@ libchicane.o
