libcommon_la_SOURCES += \
	common/wire/arena.h common/wire/cars.h common/wire/channel.h common/wire/inputs.h \
	common/wire/uplink.h common/wire/wire.h
libcommon_la_SOURCES += common/wire/serial.c common/wire/serial.h
