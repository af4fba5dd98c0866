libcommon_la_SOURCES += \
	common/pilot/crew.c common/pilot/crew.h \
	common/pilot/lane.c common/pilot/lane.h \
	common/pilot/line.c common/pilot/line.h \
	common/pilot/pilot.c common/pilot/pilot.h \
	common/pilot/speeds.c common/pilot/speeds.h \
	common/pilot/traffic.c
