check_PROGRAMS += test-scene
TESTS += test-scene
test_scene_SOURCES = tests/unit/scene/aids.c tests/unit/scene/hud.c tests/unit/scene/outing.c \
	tests/unit/scene/outing.h tests/unit/scene/scene.c tests/unit/scene/liveries.c \
	tests/unit/scene/first_laps.c tests/unit/scene/ps1_pad.c client-sdk/ps1/hardware/pad_reply.c
test_scene_LDADD = $(TEST_LINK)

if HAVE_SDL
check_PROGRAMS += test-game
TESTS += test-game
test_game_SOURCES = tests/unit/scene/controls.c tests/unit/scene/outing.c \
	tests/unit/scene/lettering.c tests/unit/scene/opengl.c \
	tests/unit/scene/render.c tests/unit/scene/sound.c
test_game_LDADD = libgame.a $(TEST_LINK) $(GAME_LIBS)
endif
