libserver_a_SOURCES += \
	server/sockets/address.c server/sockets/address.h \
	server/sockets/batches.c server/sockets/batches.h \
	server/sockets/ports.c server/sockets/ports.h \
	server/sockets/wakeup.c server/sockets/wakeup.h
