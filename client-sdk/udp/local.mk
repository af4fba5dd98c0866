libsdk_la_SOURCES += \
	client-sdk/udp/address.c client-sdk/udp/address.h client-sdk/udp/finder.c \
	client-sdk/udp/fleet.c client-sdk/udp/fleet.h \
	client-sdk/udp/key_files.c client-sdk/udp/key_files.h client-sdk/udp/pipe.c \
	client-sdk/udp/pipe.h client-sdk/udp/secure.c client-sdk/udp/udp.c
