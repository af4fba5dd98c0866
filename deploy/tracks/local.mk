trackdir = $(pkgdatadir)/tracks
dist_track_DATA = deploy/tracks/club.csv deploy/tracks/airfield.csv deploy/tracks/highlands.csv \
	deploy/tracks/eight.csv

EXTRA_PROGRAMS += embed-tracks
embed_tracks_SOURCES = deploy/tracks/embed.c
embed_tracks_LDADD = $(SERVER_LINK)

# Not part of a build: fitting uses floating point, and a course that moved would start a new board.
shipped-tracks: embed-tracks$(EXEEXT)
	./embed-tracks $(dist_track_DATA:%=$(srcdir)/%) >shipped.tmp
	mv shipped.tmp $(srcdir)/common/track/shipped.c
.PHONY: shipped-tracks
