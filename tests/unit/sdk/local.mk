check_PROGRAMS += test-sdk
TESTS += test-sdk
test_sdk_SOURCES = tests/unit/sdk/files.c \
	tests/unit/sdk/keys.c tests/unit/sdk/pacer.c tests/unit/sdk/practice.c \
	tests/unit/sdk/sockets.c tests/unit/sdk/values.c
test_sdk_LDADD = $(TEST_LINK)
