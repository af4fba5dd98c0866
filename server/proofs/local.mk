libserver_a_SOURCES += server/proofs/export.c server/proofs/export.h
