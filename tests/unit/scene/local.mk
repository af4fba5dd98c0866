check_PROGRAMS += test-scene
TESTS += test-scene
test_scene_SOURCES = tests/unit/scene/aids.c tests/unit/scene/outing.c tests/unit/scene/outing.h
test_scene_LDADD = $(TEST_LINK)
