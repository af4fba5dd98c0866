check_PROGRAMS += test-link
TESTS += test-link
test_link_SOURCES = tests/unit/link/channel.c tests/unit/link/codecs.c tests/unit/link/identity.c \
	tests/unit/link/noise.c tests/unit/link/racing.c tests/unit/link/addresses.c \
	tests/unit/link/door.c tests/unit/link/connection.c
test_link_LDADD = $(TEST_LINK)
