libcommon_la_SOURCES += \
	common/wire/arena.c common/wire/arena.h common/wire/brief.c common/wire/brief.h common/wire/cars.c common/wire/cars.h \
	common/wire/channel.c common/wire/channel.h common/wire/inputs.c common/wire/inputs.h \
	common/wire/serial.c common/wire/serial.h common/wire/uplink.c common/wire/uplink.h \
	common/wire/wire.c common/wire/wire.h
