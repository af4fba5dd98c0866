libserver_a_SOURCES += \
	server/fleet/fleet.h
