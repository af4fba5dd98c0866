libcommon_la_SOURCES += common/race/contact.c common/race/contact.h common/race/field.c \
	common/race/field.h common/race/lap.c common/race/lap.h common/race/marshal.c \
	common/race/marshal.h common/race/pose.c common/race/pose.h common/race/proof.c \
	common/race/proof.h common/race/proof_copy.c \
	common/race/racer.c common/race/racer.h common/race/racer_wire.c \
	common/race/replay.c common/race/replay.h common/race/tape.c common/race/tape.h
libcommon_la_SOURCES += common/race/condition.c common/race/condition.h common/race/pit.c \
	common/race/pit.h common/race/radio.c common/race/radio.h common/race/rules.h
libcommon_la_SOURCES += common/race/recording.c common/race/recording.h
libcommon_la_SOURCES += common/race/livery.c common/race/livery.h
libcommon_la_SOURCES += common/race/time_text.c common/race/time_text.h
libcommon_la_SOURCES += common/race/shove.c common/race/shove.h
