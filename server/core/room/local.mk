libserver_a_SOURCES += \
	server/core/room/announce.c \
	server/core/room/race.c \
	server/core/room/room.c server/core/room/room.h \
	server/core/room/schedule.c \
	server/core/room/seats.c \
	server/core/room/session.c \
	server/core/room/timing.c
