check_PROGRAMS += test-store
TESTS += test-store
test_store_SOURCES = tests/unit/store/fixture.c tests/unit/store/fixture.h \
	tests/unit/store/boards.c tests/unit/store/drivers.c tests/unit/store/migration.c \
	tests/unit/store/opening.c tests/unit/store/spool.c tests/unit/store/backups.c \
	tests/unit/store/feed.c tests/unit/store/races.c tests/unit/store/writer.c
test_store_SOURCES += tests/unit/store/history.c tests/unit/store/history.h tests/unit/store/merge.c
test_store_LDADD = $(TEST_LINK)

check-writer-kills: test-store$(EXEEXT)
	CHICANE_KILLS=100 CK_RUN_CASE=after_a_kill_every_lap_reported_saved_is_there_once ./test-store
LONG_CHECKS += check-writer-kills

check-merge-seeds: test-store$(EXEEXT)
	CHICANE_SOURCE='$(abs_srcdir)' CHICANE_MERGE_SEEDS=8 CK_RUN_SUITE=merge ./test-store
LONG_CHECKS += check-merge-seeds

include tests/unit/copies/local.mk
