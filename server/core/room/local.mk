libserver_a_SOURCES += \
	server/core/room/control.c \
	server/core/room/facts.c \
	server/core/room/hooks.h \
	server/core/room/inside.h \
	server/core/room/laps.c \
	server/core/room/member.c \
	server/core/room/member.h \
	server/core/room/parts/announcer.c \
	server/core/room/parts/announcer.h \
	server/core/room/parts/calendar.c \
	server/core/room/parts/calendar.h \
	server/core/room/parts/cars.c \
	server/core/room/parts/cars.h \
	server/core/room/parts/grid.c \
	server/core/room/parts/grid.h \
	server/core/room/parts/marshals.c \
	server/core/room/parts/marshals.h \
	server/core/room/parts/recorder.c \
	server/core/room/parts/recorder.h \
	server/core/room/parts/roster.c \
	server/core/room/parts/roster.h \
	server/core/room/parts/stints.c \
	server/core/room/parts/timing.c \
	server/core/room/parts/timing.h \
	server/core/room/parts/weekend.c \
	server/core/room/parts/weekend.h \
	server/core/room/room.c \
	server/core/room/room.h \
	server/core/room/schedule.c \
	server/core/room/seating.c \
	server/core/room/sessions.c \
	server/core/room/shared.c \
	server/core/room/shared.h \
	server/core/room/telling.c \
	server/core/room/venue.c \
	server/core/room/venue.h \
	server/core/room/visits.c
libserver_a_SOURCES += \
	server/core/room/incidents.c \
	server/core/room/parts/conduct.c \
	server/core/room/parts/conduct.h \
	server/core/room/parts/guard.c \
	server/core/room/parts/guard.h
