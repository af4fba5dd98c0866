libcommon_la_SOURCES += common/track/course.h common/track/digest.h common/track/road.h
