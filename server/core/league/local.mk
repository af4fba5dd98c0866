libserver_a_SOURCES += \
	server/core/league/chat.c \
	server/core/league/drain.c \
	server/core/league/inside.h \
	server/core/league/join.c \
	server/core/league/league.c server/core/league/league.h \
	server/core/league/limits.c \
	server/core/league/members.c \
	server/core/league/naming.c \
	server/core/league/queries.c \
	server/core/league/requests.c \
	server/core/league/seasons.c \
	server/core/league/servers.c server/core/league/servers.h \
	server/core/league/sign_ups.c \
	server/core/league/view.c server/core/league/view.h
