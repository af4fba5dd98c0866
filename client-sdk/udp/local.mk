libsdk_la_SOURCES += \
	client-sdk/udp/finder.c client-sdk/udp/key_files.c \
	client-sdk/udp/key_files.h client-sdk/udp/pipe.c \
	client-sdk/udp/secure.c client-sdk/udp/socket.c \
	client-sdk/udp/socket.h client-sdk/udp/udp.c
