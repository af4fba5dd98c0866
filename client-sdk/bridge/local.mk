# The console's end of the cable is part of the SDK.
libsdk_la_SOURCES += client-sdk/bridge/dialogue.c client-sdk/bridge/dialogue.h

BRIDGE_RELAY = client-sdk/bridge/outbox.c client-sdk/bridge/outbox.h client-sdk/bridge/relay.c \
	client-sdk/bridge/relay.h
