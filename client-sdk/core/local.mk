libsdk_la_SOURCES += client-sdk/core/version.c
libsdk_la_SOURCES += client-sdk/core/inside.h
