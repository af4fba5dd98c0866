libcommon_la_SOURCES += common/car/ability.c common/car/ability.h common/car/car.c \
	common/car/car.h common/car/controls.c common/car/controls.h common/car/engine.c \
	common/car/engine.h common/car/forces.h common/car/rotation.h
libcommon_la_SOURCES += common/car/kinds.c common/car/kinds.h
