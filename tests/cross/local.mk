# `make check-cross` runs one race on three processors, in WebAssembly and on Windows.
EXTRA_DIST += tests/cross/check.sh tests/cross/main.c tests/cross/race.c tests/cross/race.h \
	tests/cross/rowdy.h

CROSS_FILES = tests/cross/main.c tests/cross/race.c $(filter-out common/race/recording.c, \
	$(filter %.c,$(filter common/math/% common/track/% common/car/% common/race/% common/pilot/%, \
	$(libcommon_la_SOURCES))))

check-cross:
	@bash $(srcdir)/tests/cross/check.sh $(srcdir) $(CROSS_FILES)
.PHONY: check-cross check-model
