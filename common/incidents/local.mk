libcommon_la_SOURCES += \
	common/incidents/incident.c common/incidents/incident.h
