libserver_a_SOURCES += \
	server/core/base/addresses.c server/core/base/addresses.h \
	server/core/base/amounts.c server/core/base/amounts.h \
	server/core/base/feed_types.h \
	server/core/base/json_values.h \
	server/core/base/looks.c server/core/base/looks.h \
	server/core/base/memory.h \
	server/core/base/named_track.c server/core/base/named_track.h \
	server/core/base/names.c server/core/base/names.h \
	server/core/base/origin.c server/core/base/origin.h \
	server/core/base/rate.h \
	server/core/base/steady_clock.h \
	server/core/base/utc.c server/core/base/utc.h

EXTRA_PROGRAMS += list-look-alikes
list_look_alikes_SOURCES = server/core/base/list_look_alikes.c
list_look_alikes_CPPFLAGS = -I$(srcdir) $(ICU_CFLAGS)
list_look_alikes_LDADD = $(ICU_LIBS)
BUILT_SOURCES += server/core/base/look_alikes.inc
CLEANFILES += server/core/base/look_alikes.inc
server/core/base/look_alikes.inc: list-look-alikes$(EXEEXT)
	$(AM_V_GEN)./list-look-alikes >$@.tmp && mv $@.tmp $@
# Also when one program is asked for by name, which skips BUILT_SOURCES.
$(srcdir)/server/core/base/looks.c: | server/core/base/look_alikes.inc

# The table is Unicode's data, whose notice must go with it.
pkgdata_DATA = unicode-licence.txt
CLEANFILES += unicode-licence.txt
unicode-licence.txt:
	$(AM_V_GEN)cat '$(ICU_LICENCE)' >$@.tmp && mv $@.tmp $@
