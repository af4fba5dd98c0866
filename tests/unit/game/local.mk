if HAVE_SDL
check_PROGRAMS += test-menus
TESTS += test-menus
test_menus_SOURCES = tests/unit/game/courses.c tests/unit/game/menus.c tests/unit/game/player.c \
	tests/unit/game/player.h tests/unit/game/link.c tests/unit/game/garage.c
test_menus_SOURCES += tests/unit/game/review.c tests/unit/incidents/meddling.c \
	tests/unit/game/shunt_file.c tests/unit/game/shunt_file.h \
	tests/unit/incidents/staging.c tests/unit/league/rig.c tests/unit/league/rig_link.c
# Only a display can set a keyboard layout, so the tests stand in for that.
test_menus_LDFLAGS = -Wl,--wrap=SDL_GetKeyFromScancode
test_menus_LDADD = libgame.a $(TEST_LINK) $(GAME_LIBS)
endif
