libserver_a_SOURCES += \
	server/core/access/bans.c server/core/access/bans.h \
	server/core/access/directory.c server/core/access/directory.h
