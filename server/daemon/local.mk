bin_PROGRAMS += chicaned
chicaned_SOURCES = \
	server/daemon/daemon.c server/daemon/daemon.h \
	server/daemon/main.c \
	server/daemon/options.c server/daemon/options.h \
	server/daemon/ticker.c server/daemon/ticker.h \
	server/daemon/control/admin.c server/daemon/control/admin.h \
	server/daemon/control/chores.c server/daemon/control/chores.h \
	server/daemon/control/dispatch.c server/daemon/control/dispatch.h \
	server/daemon/control/errand.c server/daemon/control/errand.h \
	server/daemon/control/login.c server/daemon/control/login.h \
	server/daemon/control/reload.c server/daemon/control/reload.h \
	server/daemon/fleet/bulletin.c server/daemon/fleet/bulletin.h \
	server/daemon/http.c server/daemon/http.h \
	server/daemon/report/figures.c server/daemon/report/figures.h \
	server/daemon/report/log.c server/daemon/report/log.h \
	server/daemon/report/service.c server/daemon/report/service.h
chicaned_LDADD = $(SERVER_LINK) $(SYSTEMD_LIBS)

libserver_a_SOURCES += \
	server/daemon/fleet/notice.c server/daemon/fleet/notice.h \
	server/daemon/fleet/numbered.c server/daemon/fleet/numbered.h
