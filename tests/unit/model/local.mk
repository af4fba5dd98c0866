check_PROGRAMS += test-model
TESTS += test-model
test_model_SOURCES = tests/unit/model/gte.c tests/unit/model/math.c tests/unit/model/plane.h \
	tests/unit/model/revs_behaviour.c tests/unit/model/revs_vectors.c
test_model_LDADD = $(TEST_LINK)
