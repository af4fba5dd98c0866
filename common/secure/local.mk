libcommon_la_SOURCES += \
	common/secure/datagram.h common/secure/dialer.c common/secure/dialer.h \
	common/secure/name_fold.c common/secure/name_fold.h \
	common/secure/identity.c common/secure/identity.h common/secure/noise.c \
	common/secure/noise.h common/secure/query.c common/secure/query.h common/secure/seal.c \
	common/secure/seal.h
