if !FOR_BROWSER
bin_PROGRAMS += chicane-bot
endif
chicane_bot_SOURCES = client-sdk/bot/main.c \
	client-sdk/bot/squad.c client-sdk/bot/squad.h \
	client-sdk/bot/options.c client-sdk/bot/options.h \
	client-sdk/bot/report.c client-sdk/bot/report.h \
	client-sdk/bot/tracks.c client-sdk/bot/tracks.h
chicane_bot_LDADD = $(CLIENT_LINK)
