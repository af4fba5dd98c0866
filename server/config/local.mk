libserver_a_SOURCES += \
	server/config/config.c server/config/config.h \
	server/config/reader.h \
	server/config/room_keys.c \
	server/config/rooms.c \
	server/config/seasons.c \
	server/config/sections.c \
	server/config/sessions.c \
	server/config/strategy.c \
	server/config/times.c server/config/times.h \
	server/config/values.c \
	server/config/webhooks.c
