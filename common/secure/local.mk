libcommon_la_SOURCES += \
	common/secure/datagram.h common/secure/dialer.h common/secure/identity.h \
	common/secure/noise.h common/secure/query.h common/secure/seal.h
