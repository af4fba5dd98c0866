libsdk_la_SOURCES += \
	client-sdk/core/memory.h \
	client-sdk/core/reasons.c client-sdk/core/reasons.h \
	client-sdk/core/stopwatch.h \
	client-sdk/core/text.c \
	client-sdk/core/track.c client-sdk/core/track.h \
	client-sdk/core/version.c \
	client-sdk/core/words.c client-sdk/core/words.h \
	client-sdk/core/offline/offline.c client-sdk/core/offline/offline.h \
	client-sdk/core/offline/practice.c \
	client-sdk/core/offline/replay.c \
	client-sdk/core/offline/scrutiny.c client-sdk/core/offline/scrutiny.h \
	client-sdk/core/online/client.c client-sdk/core/online/client.h \
	client-sdk/core/online/client_boards.c \
	client-sdk/core/online/client_drive.c \
	client-sdk/core/online/client_events.c \
	client-sdk/core/online/client_requests.c \
	client-sdk/core/online/ghost.c client-sdk/core/online/ghost.h \
	client-sdk/core/online/pacer.c client-sdk/core/online/pacer.h \
	client-sdk/core/online/prediction.c client-sdk/core/online/prediction.h \
	client-sdk/core/online/rivals.c client-sdk/core/online/rivals.h \
	client-sdk/core/view/events.c client-sdk/core/view/events.h \
	client-sdk/core/view/inside.h \
	client-sdk/core/view/lap_trace.c client-sdk/core/view/lap_trace.h \
	client-sdk/core/view/poses.c client-sdk/core/view/poses.h \
	client-sdk/core/view/race.c client-sdk/core/view/race.h \
	client-sdk/core/view/race_cars.c \
	client-sdk/core/view/race_session.c \
	client-sdk/core/view/strategy.c
