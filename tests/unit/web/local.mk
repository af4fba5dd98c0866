check_PROGRAMS += test-web
TESTS += test-web
test_web_SOURCES = tests/unit/web/paddock.c tests/unit/web/paddock.h \
	tests/unit/web/asking.c tests/unit/web/asking.h \
	tests/unit/web/api.c tests/unit/web/games.c tests/unit/web/limits.c tests/unit/web/pages.c \
	tests/unit/web/desk.c tests/unit/web/racing.c tests/unit/web/reading.c tests/unit/web/season.c
test_web_LDADD = $(TEST_LINK)
