libsdk_la_SOURCES += client-sdk/core/version.c
