libcommon_la_SOURCES += common/race/classify.c common/race/classify.h
libserver_a_SOURCES += server/core/settings.h server/daemon/config.h \
	server/core/league/admin.h server/core/league/league.h server/core/league/view.h \
	server/core/league/names.c server/core/league/names.h
