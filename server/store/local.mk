libserver_a_SOURCES += server/core/records.c server/core/records.h \
	server/store/answers.c server/store/answers.h \
	server/store/apply.c \
	server/store/backup.c server/store/backup.h \
	server/store/boards.c \
	server/store/command.c server/store/command.h \
	server/store/drivers.c \
	server/store/imports.c \
	server/store/internal.h \
	server/store/laps.c \
	server/store/listing.c server/store/listing.h \
	server/store/listing_queries.c server/store/listing_queries.h \
	server/store/notes.c \
	server/store/open.c \
	server/store/page.h \
	server/store/queries.c \
	server/store/queue.c server/store/queue.h \
	server/store/races.c \
	server/store/schema.c server/store/schema.h \
	server/store/spool.c server/store/spool.h \
	server/store/sql.c server/store/sql.h \
	server/store/state.c server/store/state.h \
	server/store/steward.h server/store/steward_drivers.c server/store/steward_races.c \
	server/store/store.h \
	server/store/tracks.c \
	server/store/visit.c \
	server/store/writer.c server/store/writer.h \
	server/store/writer_threads.c server/store/writer_threads.h

EXTRA_DIST += server/store/schema-1.sql
BUILT_SOURCES += server/store/schema-1.inc
CLEANFILES += server/store/schema-1.inc
server/store/schema-1.inc: server/store/schema-1.sql
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's/["\\]/\\&/g' -e 's/.*/"&\\n"/' $< >$@
# Also when one program is asked for by name, which skips BUILT_SOURCES.
$(srcdir)/server/store/schema.c: | server/store/schema-1.inc
