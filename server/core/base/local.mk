libserver_a_SOURCES += \
	server/core/base/addresses.c server/core/base/addresses.h \
	server/core/base/amounts.c server/core/base/amounts.h \
	server/core/base/memory.h \
	server/core/base/named_track.c server/core/base/named_track.h \
	server/core/base/names.c server/core/base/names.h \
	server/core/base/rate.h
