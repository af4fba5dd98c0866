pkginclude_HEADERS += client-sdk/include/chicane/aids.h client-sdk/include/chicane/canvas.h \
	client-sdk/include/chicane/hud.h client-sdk/include/chicane/scene.h
