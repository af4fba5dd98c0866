libserver_a_SOURCES += \
	server/push/curl.c server/push/curl.h \
	server/push/delivery.c server/push/delivery.h \
	server/push/discord.c server/push/discord.h \
	server/push/streams.c server/push/streams.h \
	server/push/webhooks.c server/push/webhooks.h \
	server/push/worker.c server/push/worker.h
