# The console's end of the cable is part of the SDK.
pkginclude_HEADERS += client-sdk/include/chicane/cable.h
libsdk_la_SOURCES += client-sdk/bridge/cable.c client-sdk/bridge/dialogue.c \
	client-sdk/bridge/dialogue.h

BRIDGE_RELAY = client-sdk/bridge/outbox.c client-sdk/bridge/outbox.h client-sdk/bridge/relay.c \
	client-sdk/bridge/relay.h
if FOR_POSIX
bin_PROGRAMS += chicane-bridge
endif
chicane_bridge_SOURCES = client-sdk/bridge/main.c client-sdk/bridge/line.c client-sdk/bridge/line.h \
	$(BRIDGE_RELAY)
# It reads frames and messages, which the public SDK hides.
chicane_bridge_LDADD = libsdk.la $(COMMON_LINK)
