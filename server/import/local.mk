libserver_a_SOURCES += server/import/import.h
