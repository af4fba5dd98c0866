ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(builddir) -I$(srcdir)/client-sdk/include \
	$(PROTOBUF_C_CFLAGS) $(SODIUM_CFLAGS) $(UTF8PROC_CFLAGS) $(SERVER_CFLAGS) $(SYSTEMD_CFLAGS) \
	$(SDL_CFLAGS:-I%=-isystem %)
AM_CFLAGS = -std=gnu11 -fno-semantic-interposition -Wall -Wextra -Wconversion -Wshadow \
	-Wstrict-prototypes -Wmissing-prototypes $(WERROR)

# Each folder's local.mk adds to these.
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = README.md NEWS
LONG_CHECKS =
BENCHMARKS =
noinst_LTLIBRARIES = libproto.la libcommon.la libsdk.la
noinst_LIBRARIES =
libcommon_la_SOURCES =
libsdk_la_SOURCES =

# What the server and the SDK both need.
COMMON_LIBS = $(PROTOBUF_C_LIBS) $(SODIUM_LIBS) $(UTF8PROC_LIBS)
COMMON_LINK = libhost.la libcommon.la libproto.la $(COMMON_LIBS)
SERVER_LINK = libserver.a $(COMMON_LINK) $(SERVER_LIBS) -lm -lpthread
# Clients link the installed archive, so they can reach only the public SDK and the host.
CLIENT_LINK = libchicane.a libhost.la $(COMMON_LIBS) $(HOST_LIBS)

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_COMPILER = timeout -k 5 400 bash
AM_TESTS_ENVIRONMENT = \
	export CHICANE_SOURCE='$(abs_srcdir)' CHICANE_BUILD='$(abs_builddir)' \
	CHICANE_DATA="$${CHICANE_DATA:-$(abs_srcdir)/../shared/data}";

include proto/local.mk
include common/math/local.mk
include common/track/local.mk
include common/car/local.mk
include common/incidents/local.mk
include common/race/local.mk
include common/timing/local.mk
include common/pilot/local.mk
include common/wire/local.mk
include common/secure/local.mk
include host/local.mk
include client-sdk/local.mk
include client-sdk/core/local.mk
include client-sdk/udp/local.mk
include client-sdk/scene/local.mk
include client-sdk/bot/local.mk
include client-sdk/pc/local.mk
include client-sdk/windows/local.mk
include client-sdk/browser/local.mk
include client-sdk/bridge/local.mk
include client-sdk/ps1/local.mk
include client-sdk/examples/local.mk
include docs/local.mk

if HAVE_SERVER
noinst_LIBRARIES += libserver.a
libserver_a_SOURCES =
include server/core/local.mk
include server/core/base/local.mk
include server/core/link/local.mk
include server/core/access/local.mk
include server/core/room/local.mk
include server/core/league/local.mk
include server/core/commands/local.mk
include server/config/local.mk
include server/import/local.mk
include server/store/local.mk
include server/proofs/local.mk
include server/sockets/local.mk
include server/gateway/local.mk
include server/loader/local.mk
include server/push/local.mk
include server/fleet/local.mk
include server/web/local.mk
include server/daemon/local.mk
include server/ctl/local.mk
endif
include deploy/local.mk
include deploy/cross/local.mk
include deploy/tracks/local.mk

if HAVE_CHECK
include tests/support/local.mk
include tests/unit/model/local.mk
include tests/unit/tracks/local.mk
include tests/unit/pilot/local.mk
include tests/unit/link/local.mk
include tests/unit/sdk/local.mk
include tests/unit/incidents/local.mk
include tests/unit/league/local.mk
include tests/unit/store/local.mk
include tests/unit/fleet/local.mk
include tests/unit/scene/local.mk
include tests/unit/game/local.mk
include tests/unit/bridge/local.mk
include tests/unit/web/local.mk
include tests/sim/local.mk
include tests/sim/truth/local.mk
include tests/e2e/local.mk
include tests/gateway/local.mk
include tests/push/local.mk
include tests/fleet/local.mk
else
# At once, rather than after a build and a summary of no tests.
$(if $(filter check check-model,$(MAKECMDGOALS)),$(error The tests need libcheck (Debian package check) and the server: configure again with both))
endif
include tests/local.mk
include tests/install/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
include tests/cross/local.mk
include tests/browser/local.mk
include tests/ps1/local.mk
include tests/windows/local.mk

# One at a time: these measure time or need the machine to themselves.
check-long: all
	set -e; for target in $(LONG_CHECKS); do $(MAKE) $(AM_MAKEFLAGS) $$target; done
bench: all
	set -e; for target in $(BENCHMARKS); do $(MAKE) $(AM_MAKEFLAGS) $$target; done
.PHONY: check-long bench $(LONG_CHECKS) $(BENCHMARKS)
