PROTO_SCHEMAS =
nodist_libproto_la_SOURCES =

PROTO_SCHEMAS += proto/wire.proto
nodist_libproto_la_SOURCES += proto/wire.pb-c.c proto/wire.pb-c.h
PROTO_SCHEMAS += proto/race.proto
nodist_libproto_la_SOURCES += proto/race.pb-c.c proto/race.pb-c.h
PROTO_SCHEMAS += proto/replay.proto
nodist_libproto_la_SOURCES += proto/replay.pb-c.c proto/replay.pb-c.h

libproto_la_CFLAGS = -std=gnu11
dist_pkgdata_DATA = $(PROTO_SCHEMAS)
PROTO_GENERATED = $(PROTO_SCHEMAS:.proto=.pb-c.c) $(PROTO_SCHEMAS:.proto=.pb-c.h)
BUILT_SOURCES += $(PROTO_GENERATED)
CLEANFILES += $(PROTO_GENERATED)

proto/%.pb-c.c proto/%.pb-c.h: proto/%.proto
	$(AM_V_GEN)$(PROTOC_C) -I$(srcdir) --c_out=. $(srcdir)/proto/$*.proto
