libserver_a_SOURCES += server/loader/loader.c server/loader/loader.h
