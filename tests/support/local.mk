check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = \
	tests/support/courses.c tests/support/courses.h \
	tests/support/effort.h \
	tests/support/gps_log.c tests/support/gps_log.h \
	tests/support/require.h \
	tests/support/scratch.c tests/support/scratch.h \
	tests/support/suite.c tests/support/suite.h \
	tests/support/wired.c tests/support/wired.h
TEST_LINK = libtestsupport.a libsdk.la $(SERVER_LINK) $(CHECK_LIBS)
