if HAVE_SDL
libgame_a_SOURCES += client-sdk/pc/display/display.c client-sdk/pc/display/display.h \
	client-sdk/pc/display/gl.c client-sdk/pc/display/gl.h client-sdk/pc/display/gl_canvas.c \
	client-sdk/pc/display/gl_canvas.h client-sdk/pc/display/gl_context.c \
	client-sdk/pc/display/gl_context.h client-sdk/pc/display/gl_meshes.c \
	client-sdk/pc/display/gl_meshes.h client-sdk/pc/display/gl_scene.c \
	client-sdk/pc/display/gl_scene.h client-sdk/pc/display/lettering.c \
	client-sdk/pc/display/lettering.h client-sdk/pc/display/opengl.c client-sdk/pc/display/optics.h \
	client-sdk/pc/display/paint.c client-sdk/pc/display/paint.h client-sdk/pc/display/picture.h \
	client-sdk/pc/display/raster.c client-sdk/pc/display/raster.h client-sdk/pc/display/render.c \
	client-sdk/pc/display/render.h client-sdk/pc/display/renderer.h \
	client-sdk/pc/display/software.c client-sdk/pc/display/truetype.c

# The game's typeface, cut down to Latin, Greek, Cyrillic and common marks, as a list of bytes.
TYPEFACE_CHARACTERS = 20-7E,A0-25B,2BB-2BC,300-323,370-52F,1E00-1FFF,2010-2026,20AC,2116
BUILT_SOURCES += client-sdk/pc/display/typeface.inc
CLEANFILES += client-sdk/pc/display/typeface.inc
client-sdk/pc/display/lettering.$(OBJEXT): client-sdk/pc/display/typeface.inc
client-sdk/pc/display/typeface.inc: $(TYPEFACE) $(srcdir)/client-sdk/pc/display/local.mk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(HB_SUBSET) --font-file='$(TYPEFACE)' --output-file=$@.ttf \
		--unicodes=$(TYPEFACE_CHARACTERS) --no-hinting --layout-features= --drop-tables+=GDEF,GPOS,GSUB
	$(AM_V_at)od -An -v -tu1 $@.ttf | sed 's/[0-9]\{1,\}/&,/g' >$@ && rm $@.ttf
endif
