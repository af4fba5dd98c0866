libserver_a_SOURCES += \
	server/core/commands/admin.h \
	server/core/commands/commands.c server/core/commands/commands.h \
	server/core/commands/drivers.c \
	server/core/commands/fleet.c \
	server/core/commands/sessions.c \
	server/core/commands/status.c
