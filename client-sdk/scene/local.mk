pkginclude_HEADERS += client-sdk/include/chicane/aids.h client-sdk/include/chicane/canvas.h \
	client-sdk/include/chicane/hud.h client-sdk/include/chicane/pit_menu.h \
	client-sdk/include/chicane/scene.h
libsdk_la_SOURCES += client-sdk/scene/aids.c client-sdk/scene/backdrop.c \
	client-sdk/scene/camera.c client-sdk/scene/camera.h client-sdk/scene/canvas.c \
	client-sdk/scene/car_model.c client-sdk/scene/car_model.h client-sdk/scene/cars.c \
	client-sdk/scene/car_shapes.c client-sdk/scene/car_shapes.h client-sdk/scene/closed_cars.c \
	client-sdk/scene/gauges.c client-sdk/scene/gauges.h client-sdk/scene/pit_menu.c \
	client-sdk/scene/pits.c \
	client-sdk/scene/font.c client-sdk/scene/hud.c client-sdk/scene/landscape.c \
	client-sdk/scene/letters.c client-sdk/scene/letters.h client-sdk/scene/liveries.c \
	client-sdk/scene/map.c client-sdk/scene/mesh.c client-sdk/scene/mesh.h \
	client-sdk/scene/messages.c client-sdk/scene/messages.h client-sdk/scene/palette.c client-sdk/scene/palette.h \
	client-sdk/scene/surroundings.c client-sdk/scene/surroundings.h \
	client-sdk/scene/phrase.c client-sdk/scene/phrase.h client-sdk/scene/props.c \
	client-sdk/scene/props.h client-sdk/scene/racing_line.c \
	client-sdk/scene/ribbon.c client-sdk/scene/scene.c \
	client-sdk/scene/stage.h client-sdk/scene/standings.c client-sdk/scene/standings.h \
	client-sdk/scene/survey.c client-sdk/scene/survey.h client-sdk/scene/terrain.c \
	client-sdk/scene/trackside.c client-sdk/scene/world.h
