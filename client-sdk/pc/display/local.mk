if HAVE_SDL
libgame_a_SOURCES += client-sdk/pc/display/display.c client-sdk/pc/display/display.h \
	client-sdk/pc/display/paint.c client-sdk/pc/display/paint.h client-sdk/pc/display/picture.h \
	client-sdk/pc/display/raster.c client-sdk/pc/display/raster.h client-sdk/pc/display/render.c \
	client-sdk/pc/display/render.h client-sdk/pc/display/renderer.h client-sdk/pc/display/software.c
endif
