if HAVE_SDL
# All but the main function, so that tests can play it.
noinst_LIBRARIES += libgame.a
libgame_a_SOURCES = \
	client-sdk/pc/bindings.c \
	client-sdk/pc/board.c \
	client-sdk/pc/coach.c \
	client-sdk/pc/course_finder.c client-sdk/pc/course_finder.h \
	client-sdk/pc/courses.c client-sdk/pc/courses.h \
	client-sdk/pc/driving.c \
	client-sdk/pc/fleet.c \
	client-sdk/pc/game.c client-sdk/pc/game.h \
	client-sdk/pc/garage.c \
	client-sdk/pc/input.c client-sdk/pc/input.h \
	client-sdk/pc/launch.c client-sdk/pc/launch.h \
	client-sdk/pc/link.c client-sdk/pc/link.h \
	client-sdk/pc/lobby.c \
	client-sdk/pc/memory.h \
	client-sdk/pc/menu.c client-sdk/pc/menu.h \
	client-sdk/pc/menu_command.c client-sdk/pc/menu_command.h \
	client-sdk/pc/offline.c \
	client-sdk/pc/options.c client-sdk/pc/options.h \
	client-sdk/pc/review.c \
	client-sdk/pc/scout.c client-sdk/pc/scout.h \
	client-sdk/pc/screens.c \
	client-sdk/pc/settings.c client-sdk/pc/settings.h \
	client-sdk/pc/sound.c client-sdk/pc/sound.h \
	client-sdk/pc/source.c client-sdk/pc/source.h \
	client-sdk/pc/targets.c client-sdk/pc/targets.h
GAME_LIBS = $(SDL_LIBS) -linih -lm

bin_PROGRAMS += chicane
chicane_SOURCES = client-sdk/pc/main.c
chicane_LDADD = libgame.a $(CLIENT_LINK) $(GAME_LIBS)

if FOR_POSIX
desktopdir = $(datadir)/applications
dist_desktop_DATA = client-sdk/pc/chicane.desktop
endif
endif

include client-sdk/pc/display/local.mk
