libserver_a_SOURCES += \
	server/fleet/catch_up.c \
	server/fleet/connection_string.c \
	server/fleet/fleet.c server/fleet/fleet.h \
	server/fleet/inside.h \
	server/fleet/join.c \
	server/fleet/link.c \
	server/fleet/log.c server/fleet/log.h \
	server/fleet/postgres.c server/fleet/postgres.h \
	server/fleet/pq.c server/fleet/pq.h \
	server/fleet/publish.c \
	server/fleet/roll.c \
	server/fleet/scratch.c \
	server/fleet/snapshots.c

EXTRA_DIST += server/fleet/log.sql
BUILT_SOURCES += server/fleet/log.inc
CLEANFILES += server/fleet/log.inc
$(srcdir)/server/fleet/log.c: | server/fleet/log.inc
