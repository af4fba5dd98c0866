check_PROGRAMS += test-link
TESTS += test-link
test_link_SOURCES = tests/unit/link/channel.c tests/unit/link/codecs.c tests/unit/link/identity.c \
	tests/unit/link/noise.c
test_link_LDADD = $(TEST_LINK)
