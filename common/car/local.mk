libcommon_la_SOURCES += common/car/ability.h common/car/car.h common/car/controls.h
