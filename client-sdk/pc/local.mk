if HAVE_SDL
# What needs no window, and so can be tested without one.
noinst_LIBRARIES += libgame.a
libgame_a_SOURCES = client-sdk/pc/input.c client-sdk/pc/input.h \
	client-sdk/pc/settings.c client-sdk/pc/settings.h client-sdk/pc/sound.c \
	client-sdk/pc/sound.h client-sdk/pc/memory.h
GAME_LIBS = $(SDL_LIBS) -linih -lm

bin_PROGRAMS += chicane
chicane_SOURCES = client-sdk/pc/driving.c \
	client-sdk/pc/game.c client-sdk/pc/game.h client-sdk/pc/lobby.c client-sdk/pc/main.c \
	client-sdk/pc/menu.c client-sdk/pc/menu.h client-sdk/pc/options.c client-sdk/pc/options.h \
	client-sdk/pc/screens.c client-sdk/pc/source.c client-sdk/pc/source.h
chicane_LDADD = libgame.a $(CLIENT_LINK) $(GAME_LIBS)
endif

include client-sdk/pc/display/local.mk
