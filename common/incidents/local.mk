libcommon_la_SOURCES += \
	common/incidents/blame.c common/incidents/blame.h \
	common/incidents/incident.c common/incidents/incident.h \
	common/incidents/judge.c common/incidents/judge.h \
	common/incidents/rejudge.h \
	common/incidents/trace.c common/incidents/trace.h
