EXTRA_DIST += server/core/.clang-format
libserver_a_SOURCES += \
	server/core/records.c server/core/records.h \
	server/core/settings.c server/core/settings.h
