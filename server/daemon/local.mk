bin_PROGRAMS += chicaned
chicaned_SOURCES = \
	server/daemon/address.c server/daemon/address.h \
	server/daemon/admin.c server/daemon/admin.h \
	server/daemon/batches.c server/daemon/batches.h \
	server/daemon/dispatch.c server/daemon/dispatch.h \
	server/daemon/daemon.c server/daemon/daemon.h \
	server/daemon/figures.c server/daemon/figures.h \
	server/daemon/http.c server/daemon/http.h \
	server/daemon/log.c server/daemon/log.h \
	server/daemon/main.c \
	server/daemon/options.c server/daemon/options.h \
	server/daemon/ports.c server/daemon/ports.h \
	server/daemon/reload.c server/daemon/reload.h \
	server/daemon/service.c server/daemon/service.h \
	server/daemon/ticker.c server/daemon/ticker.h \
	server/daemon/wakeup.c server/daemon/wakeup.h
chicaned_LDADD = $(SERVER_LINK) $(SYSTEMD_LIBS)
