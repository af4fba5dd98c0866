check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = tests/support/suite.c tests/support/suite.h
TEST_LINK = libtestsupport.a libsdk.la $(SERVER_LINK) $(CHECK_LIBS)

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
	export CHICANE_SOURCE='$(abs_srcdir)' CHICANE_BUILD='$(abs_builddir)' \
	CHICANE_DATA="$${CHICANE_DATA:-$(abs_srcdir)/../shared/data}";
libtestsupport_a_SOURCES += tests/support/courses.h
