libcommon_la_SOURCES += \
	common/timing/classify.c common/timing/classify.h \
	common/timing/rerun.c common/timing/rerun.h \
	common/timing/session.h \
	common/timing/timekeeper.c common/timing/timekeeper.h \
	common/timing/trail.c common/timing/trail.h
libcommon_la_SOURCES += common/timing/pit_rules.c common/timing/pit_rules.h common/timing/stint.h
libcommon_la_SOURCES += common/timing/wrong_way.c common/timing/wrong_way.h
