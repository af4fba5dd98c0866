check_PROGRAMS += test-model
TESTS += test-model
test_model_SOURCES = tests/unit/model/car.c tests/unit/model/contact.c tests/unit/model/gte.c \
	tests/unit/model/math.c tests/unit/model/plane.h tests/unit/model/properties.c \
	tests/unit/model/revs_behaviour.c tests/unit/model/revs_vectors.c tests/unit/model/rig.c \
	tests/unit/model/rig.h tests/unit/model/proofs.c tests/unit/model/timing.c tests/unit/model/files.c \
	tests/unit/model/shove.c tests/unit/model/version.c
test_model_LDADD = $(TEST_LINK)

check-model: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) test-model$(EXEEXT)
	@$(AM_TESTS_ENVIRONMENT) ./test-model$(EXEEXT)
check-model-long:
	CHICANE_SEEDS=25 CK_TIMEOUT_MULTIPLIER=25 $(MAKE) $(AM_MAKEFLAGS) check-model
LONG_CHECKS += check-model-long
