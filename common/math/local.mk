libcommon_la_SOURCES += common/math/angle.c common/math/angle.h common/math/bits.c \
	common/math/bits.h common/math/fixed.c common/math/fixed.h common/math/gte.c \
	common/math/gte.h common/math/inlining.h common/math/gte_portable.c common/math/random.h
