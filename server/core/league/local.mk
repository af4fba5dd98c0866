libcommon_la_SOURCES += common/race/classify.c common/race/classify.h
EXTRA_DIST += server/core/league/.clang-format
libserver_a_SOURCES += \
	server/core/league/admin.h server/core/league/amounts.c \
	server/core/league/amounts.h server/core/league/announce.c \
	server/core/league/bans.c server/core/league/bans.h \
	server/core/league/chat.c server/core/league/circuit.c \
	server/core/league/circuit.h server/core/league/commands.c \
	server/core/league/commands.h server/core/league/commands_drivers.c \
	server/core/league/commands_sessions.c server/core/league/commands_status.c \
	server/core/league/directory.c server/core/league/directory.h \
	server/core/league/inside.h server/core/league/join.c \
	server/core/league/league.c server/core/league/league.h \
	server/core/league/members.c server/core/league/memory.h \
	server/core/league/names.c server/core/league/names.h \
	server/core/league/queries.c server/core/league/race.c \
	server/core/league/rate.h server/core/league/requests.c \
	server/core/league/room.c server/core/league/room.h \
	server/core/league/schedule.c server/core/league/seats.c \
	server/core/league/session.c server/core/league/timing.c \
	server/core/league/view.c server/core/league/view.h \
	server/core/settings.c server/core/settings.h \
	server/daemon/config.c server/daemon/config.h \
	server/daemon/config_reader.h server/daemon/config_rooms.c \
	server/daemon/config_sections.c server/daemon/config_time.c \
	server/daemon/config_time.h server/daemon/config_values.c
