libcommon_la_SOURCES += \
	common/track/course.c common/track/course.h common/track/digest.h \
	common/track/course_file.c common/track/course_file.h common/track/scenery.h \
	common/track/piece.c common/track/piece.h common/track/shipped.c common/track/shipped.h \
	common/track/road.c common/track/road.h common/track/road_build.c
libcommon_la_SOURCES += common/track/pit_lane.c common/track/pit_lane.h
