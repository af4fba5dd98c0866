libserver_a_SOURCES += \
	server/store/internal.h \
	server/store/open.c \
	server/store/sql.c server/store/sql.h \
	server/store/store.h \
	server/store/feed/feed.h server/store/feed/read.c server/store/feed/tell.c \
	server/store/files/backup.c server/store/files/backup.h \
	server/store/files/damage.c server/store/files/damage.h \
	server/store/files/file_digest.c server/store/files/file_digest.h \
	server/store/files/state.c server/store/files/state.h \
	server/store/fleet/batch.c \
	server/store/fleet/choices.c server/store/fleet/choices.h \
	server/store/fleet/follow.c \
	server/store/fleet/inbox.c \
	server/store/fleet/inside.h \
	server/store/fleet/member.c server/store/fleet/member.h \
	server/store/fleet/merge.h \
	server/store/fleet/news.c \
	server/store/fleet/outbox.c server/store/fleet/outbox.h \
	server/store/fleet/snapshot.c \
	server/store/fleet/tail.c \
	server/store/fleet/undo.c \
	server/store/read/listing.c server/store/read/listing.h \
	server/store/read/listing_queries.c server/store/read/listing_queries.h \
	server/store/read/load.c \
	server/store/read/names.c \
	server/store/read/page.h \
	server/store/read/queries.c \
	server/store/read/visit.c \
	server/store/schema/schema.c server/store/schema/schema.h \
	server/store/season/news.c \
	server/store/season/scores.c \
	server/store/season/season.h \
	server/store/season/setup.c \
	server/store/season/sign_ups.c \
	server/store/season/standings.c \
	server/store/spool/fields.c server/store/spool/fields.h \
	server/store/spool/format.c server/store/spool/format.h \
	server/store/spool/spool.c server/store/spool/spool.h \
	server/store/spool/version_1.c \
	server/store/steward/command.c server/store/steward/command.h \
	server/store/steward/drivers.c \
	server/store/steward/incidents.c \
	server/store/steward/races.c \
	server/store/steward/seasons.c \
	server/store/steward/servers.c \
	server/store/steward/steward.h \
	server/store/write/answers.c server/store/write/answers.h \
	server/store/write/apply.c \
	server/store/write/boards.c \
	server/store/write/copies.c \
	server/store/write/drivers.c \
	server/store/write/imports.c \
	server/store/write/incidents.c \
	server/store/write/laps.c \
	server/store/write/notes.c \
	server/store/write/queue.c server/store/write/queue.h \
	server/store/write/races.c \
	server/store/write/ratings.c \
	server/store/write/results.c \
	server/store/write/rooms.c \
	server/store/write/rounds.c \
	server/store/write/thread.c server/store/write/thread.h \
	server/store/write/tracks.c \
	server/store/write/watch.c \
	server/store/write/writer.c server/store/write/writer.h \
	server/store/write/writer_threads.c server/store/write/writer_threads.h

SCHEMA_STEPS = server/store/schema/schema-1.sql server/store/schema/schema-2.sql
SCHEMA_STRINGS = $(SCHEMA_STEPS:.sql=.inc)
EXTRA_DIST += $(SCHEMA_STEPS)
BUILT_SOURCES += $(SCHEMA_STRINGS)
CLEANFILES += $(SCHEMA_STRINGS)
.sql.inc:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's/["\\]/\\&/g' -e 's/.*/"&\\n"/' $< >$@
# Also when one program is asked for by name, which skips BUILT_SOURCES.
$(srcdir)/server/store/schema/schema.c: | $(SCHEMA_STRINGS)

libserver_a_SOURCES += server/store/fleet/merge.c \
	server/store/fleet/merge_settle.c server/store/fleet/merge_settle.h
MERGE_STEPS = server/store/fleet/merge_match.sql server/store/fleet/merge_copy.sql
MERGE_STRINGS = $(MERGE_STEPS:.sql=.inc)
EXTRA_DIST += $(MERGE_STEPS)
BUILT_SOURCES += $(MERGE_STRINGS)
CLEANFILES += $(MERGE_STRINGS)
$(srcdir)/server/store/fleet/merge.c: | $(MERGE_STRINGS)
