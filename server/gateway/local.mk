libserver_a_SOURCES += \
	server/gateway/association.c server/gateway/association.h \
	server/gateway/browsers.c \
	server/gateway/channels.c \
	server/gateway/chunks.c server/gateway/chunks.h \
	server/gateway/data_channel.c server/gateway/data_channel.h \
	server/gateway/dtls.c server/gateway/dtls.h \
	server/gateway/gateway.c server/gateway/gateway.h \
	server/gateway/inside.h \
	server/gateway/layer.h \
	server/gateway/network_order.h \
	server/gateway/places.c \
	server/gateway/ring.c server/gateway/ring.h \
	server/gateway/stun.c server/gateway/stun.h \
	server/gateway/upgrade.c server/gateway/upgrade.h \
	server/gateway/websocket.c server/gateway/websocket.h
