libserver_a_SOURCES += \
	server/core/server.h server/core/link/broadcast.c server/core/link/capture.c \
	server/core/link/capture.h server/core/link/connection.c server/core/link/door.c \
	server/core/link/intake.c server/core/link/intake.h \
	server/core/link/link.h server/core/link/listing.c server/core/link/peer.c \
	server/core/link/receive.c server/core/link/send.c server/core/link/server.c
