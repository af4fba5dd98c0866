bin_PROGRAMS += chicanectl
chicanectl_LDADD = $(SERVER_LINK)
chicanectl_SOURCES = server/ctl/main.c \
	server/ctl/admin_client.c server/ctl/admin_client.h \
	server/ctl/columns.c server/ctl/columns.h \
	server/ctl/commands.c server/ctl/commands.h \
	server/ctl/ctl.c server/ctl/ctl.h \
	server/ctl/files.c server/ctl/folder.c \
	server/ctl/incidents.c server/ctl/listings.c \
	server/ctl/live.c \
	server/ctl/options.c \
	server/ctl/output.c \
	server/ctl/table.c server/ctl/table.h
chicanectl_SOURCES += server/ctl/track.c
chicanectl_SOURCES += server/ctl/ping.c
chicanectl_SOURCES += server/ctl/recordings.c server/ctl/recordings.h server/ctl/telemetry.c \
	server/ctl/transfer.c server/ctl/verify.c
