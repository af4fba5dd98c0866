libserver_a_SOURCES += server/proofs/audit.c server/proofs/audit.h server/proofs/description.c server/proofs/description.h \
	server/proofs/export.c \
	server/proofs/export.h
libserver_a_SOURCES += server/proofs/telemetry.c server/proofs/telemetry.h
libserver_a_SOURCES += server/proofs/incidents.c server/proofs/incidents.h
