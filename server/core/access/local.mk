libserver_a_SOURCES += \
	server/core/access/access.c server/core/access/access.h \
	server/core/access/bans.c server/core/access/bans.h \
	server/core/access/directory.c server/core/access/directory.h \
	server/core/access/seasons.c server/core/access/seasons.h
