AC_PREREQ([2.69])
AC_INIT([Chicane], [1.1.0], [], [chicane])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([server/daemon/local.mk])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_SILENT_RULES([yes])

: "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
AC_CANONICAL_HOST
AS_CASE([$host_os], [mingw*], [system=windows], [emscripten*], [system=browser], [system=posix])
AM_CONDITIONAL([FOR_POSIX], [test $system = posix])
AM_CONDITIONAL([FOR_WINDOWS], [test $system = windows])
AM_CONDITIONAL([FOR_BROWSER], [test $system = browser])
AS_IF([test $system = windows], [
  AC_SUBST([HOST_LIBS], ['-lws2_32 -liphlpapi -lwinmm -lshell32'])
  AC_CHECK_TOOL([WINDRES], [windres])
  dnl The DLL holds its libraries, which libtool would refuse for being static.
  lt_cv_deplibs_check_method=pass_all
  dnl Or libtool would start Wine to translate paths.
  lt_cv_to_host_file_cmd=func_convert_file_noop])

AC_PROG_CC
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])
dnl The static libchicane has its own rule, which hides every internal symbol.
LT_INIT([pic-only disable-static])

AC_PATH_PROG([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing (Debian: protobuf-c-compiler)])])
PKG_CHECK_MODULES([PROTOBUF_C], [libprotobuf-c >= 1.4])
PKG_CHECK_MODULES([SODIUM], [libsodium >= 1.0.18])
PKG_CHECK_MODULES([UTF8PROC], [libutf8proc])

AC_ARG_ENABLE([server], [AS_HELP_STRING([--disable-server],
  [build only the SDK, the bot and the game, as for Windows and the browser])])
AS_IF([test $system != posix], [enable_server=no])
AM_CONDITIONAL([HAVE_SERVER], [test "$enable_server" != no])
AS_IF([test "$enable_server" = no], [with_systemd=no with_check=no], [
  PKG_CHECK_MODULES([SERVER], [libuv >= 1.44 sqlite3 >= 3.40 inih jansson expat libzip
    libmicrohttpd openssl >= 3.0 usrsctp >= 0.9.5])
  AC_CHECK_LIB([wslay], [wslay_event_recv], [SERVER_LIBS="$SERVER_LIBS -lwslay"],
    [AC_MSG_ERROR([wslay is missing (Debian: libwslay-dev)])])
  dnl Only its headers: the daemon loads it when a webhook needs it.
  PKG_CHECK_MODULES([CURL], [libcurl >= 7.87])
  dnl The same, for a fleet.
  PKG_CHECK_MODULES([PQ], [libpq >= 12])
  SERVER_CFLAGS="$SERVER_CFLAGS $CURL_CFLAGS $PQ_CFLAGS"
  AC_CHECK_LIB([sqlite3], [sqlite3session_create], [:],
    [AC_MSG_ERROR([SQLite was built without its session extension])])
  AC_SEARCH_LIBS([dlopen], [dl])
  dnl Only for the build, which takes Unicode's look-alike characters from it.
  PKG_CHECK_MODULES([ICU], [icu-i18n icu-uc])
  AC_SUBST([ICU_LICENCE],
    [$($PKG_CONFIG --variable=prefix icu-uc)/share/icu/$($PKG_CONFIG --modversion icu-uc)/LICENSE])
  AC_CHECK_LIB([csv], [csv_init], [SERVER_LIBS="$SERVER_LIBS -lcsv"],
    [AC_MSG_ERROR([libcsv is missing (Debian: libcsv-dev)])])])

dnl CHICANE_OPTIONAL(PREFIX, option, pkg-config module, what it gives)
AC_DEFUN([CHICANE_OPTIONAL], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $4])], [], [with_$2=auto])
  AS_IF([test "$with_$2" != no], [PKG_CHECK_MODULES([$1], [$3],
    [with_$2=yes; AC_DEFINE([HAVE_$1])],
    [AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([$3 is missing])], [with_$2=no])])])
  AM_CONDITIONAL([HAVE_$1], [test "$with_$2" = yes])])
CHICANE_OPTIONAL([SYSTEMD], [systemd], [libsystemd], [readiness and watchdog messages])
CHICANE_OPTIONAL([SDL], [sdl], [sdl2 >= 2.0.18 inih], [the PC game])
AC_ARG_VAR([STB_INCLUDE], [folder of stb_truetype.h, for the game @<:@/usr/include/stb@:>@])
AC_ARG_VAR([TYPEFACE], [TrueType font to embed in the game @<:@Debian's Roboto Medium@:>@])
: "${STB_INCLUDE=/usr/include/stb}"
: "${TYPEFACE=/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Medium.ttf}"
AS_IF([test "$with_sdl" = yes], [
  AC_PATH_PROG([HB_SUBSET], [hb-subset])
  AS_IF([test -n "$HB_SUBSET" && test -f "$STB_INCLUDE/stb_truetype.h" && test -f "$TYPEFACE"],
    [SDL_CFLAGS="$SDL_CFLAGS -I$STB_INCLUDE"],
    [AC_MSG_ERROR([the game's text needs stb_truetype, Roboto and hb-subset
(Debian: libstb-dev fonts-roboto-unhinted libharfbuzz-bin); --without-sdl leaves the game out])])])
CHICANE_OPTIONAL([CHECK], [check], [check >= 0.15 gnutls], [the tests])

dnl The console needs protobuf-c's runtime as source, which deploy/fetch-source provides.
AC_ARG_WITH([protobuf-c-source],
  [AS_HELP_STRING([--with-protobuf-c-source=DIR], [build for the PlayStation too])],
  [], [with_protobuf_c_source=no])
AC_ARG_VAR([PS1_CROSS], [prefix of the PlayStation's compiler and binutils @<:@mipsel-linux-gnu-@:>@])
: "${PS1_CROSS=mipsel-linux-gnu-}"
AS_IF([test "$with_protobuf_c_source" != no], [
  AS_IF([test -f "$with_protobuf_c_source/protobuf-c/protobuf-c.c"], [],
    [AC_MSG_ERROR([$with_protobuf_c_source is not protobuf-c's source (see deploy/fetch-source)])])
  AC_SUBST([PROTOBUF_C_SOURCE], [$(cd "$with_protobuf_c_source" && pwd)])
  AC_SUBST([PS1_COMPILER_INCLUDE], [$("${PS1_CROSS}gcc" -print-file-name=include 2>/dev/null)])
  AS_IF([test -z "$PS1_COMPILER_INCLUDE"],
    [AC_MSG_ERROR([${PS1_CROSS}gcc is missing (Debian: gcc-mipsel-linux-gnu)])])])
AM_CONDITIONAL([HAVE_PS1], [test "$with_protobuf_c_source" != no])

AC_ARG_WITH([systemd-unit-dir],
  [AS_HELP_STRING([--with-systemd-unit-dir=DIR], [default: PREFIX/lib/systemd/system])],
  [], [with_systemd_unit_dir='${prefix}/lib/systemd/system'])
AC_SUBST([systemdunitdir], [$with_systemd_unit_dir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [stop at a compiler warning])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile client-sdk/chicane.pc])
AC_OUTPUT
