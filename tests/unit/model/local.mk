check_PROGRAMS += test-model
TESTS += test-model
test_model_SOURCES = tests/unit/model/gte.c tests/unit/model/math.c
test_model_LDADD = $(TEST_LINK)
