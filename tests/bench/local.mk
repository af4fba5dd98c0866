EXTRA_DIST += tests/bench/bench.h $(wildcard $(srcdir)/tests/bench/*.sh)

if HAVE_CHECK
EXTRA_PROGRAMS += time-tracks
time_tracks_SOURCES = tests/bench/tracks.c
time_tracks_LDADD = $(TEST_LINK)
bench-tracks: all time-tracks$(EXEEXT)
	./time-tracks
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/imports.sh
BENCHMARKS += bench-tracks
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-model
time_model_SOURCES = tests/bench/model.c tests/unit/model/rig.c
time_model_LDADD = $(TEST_LINK)
bench-model: time-model$(EXEEXT)
	./time-model
BENCHMARKS += bench-model
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-snapshots
time_snapshots_SOURCES = tests/bench/snapshots.c
time_snapshots_LDADD = $(TEST_LINK)
bench-snapshots: time-snapshots$(EXEEXT)
	./time-snapshots
BENCHMARKS += bench-snapshots
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-store time-board
time_store_SOURCES = tests/bench/store.c tests/bench/made_laps.c
time_store_LDADD = $(TEST_LINK)
time_board_SOURCES = tests/bench/board_client.c
time_board_LDADD = $(CLIENT_LINK)
bench-store: all time-store$(EXEEXT) time-board$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/store.sh
BENCHMARKS += bench-store
EXTRA_PROGRAMS += time-seasons
time_seasons_SOURCES = tests/bench/seasons.c
time_seasons_LDADD = $(TEST_LINK)
SEASON_PERCENTS = 1 10
bench-seasons: all time-store$(EXEEXT) time-seasons$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) set -e; for percent in $(SEASON_PERCENTS); do \
		bash $(srcdir)/tests/bench/seasons.sh $$percent; \
		bash $(srcdir)/tests/bench/upgrade.sh $$percent; \
	done
BENCHMARKS += bench-seasons
endif

if HAVE_CHECK
bench-web: all time-store$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/web.sh
BENCHMARKS += bench-web
EXTRA_PROGRAMS += time-frame
time_frame_SOURCES = tests/bench/frame.c
time_frame_LDADD = $(TEST_LINK)
bench-frame: time-frame$(EXEEXT)
	./time-frame
BENCHMARKS += bench-frame
if HAVE_SDL
EXTRA_PROGRAMS += time-render
time_render_SOURCES = tests/bench/render.c
time_render_LDADD = libgame.a $(TEST_LINK) $(GAME_LIBS)
bench-render: time-render$(EXEEXT)
	./time-render
BENCHMARKS += bench-render
endif
endif

EXTRA_PROGRAMS += bare-loop
bare_loop_SOURCES = tests/bench/bare_loop.c
bare_loop_LDADD = $(SODIUM_LIBS)
EXTRA_DIST += tests/bench/peers/compare.sh tests/bench/peers/supertuxkart.sh \
	tests/bench/peers/ddnet.py tests/bench/peers/ddnet_protocol.py
# These two need root, so `make bench` leaves them out.
bench-peers: all bare-loop$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/peers/compare.sh
bench-crowded: all bare-loop$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/crowded.sh
bench-load: all
	$(AM_TESTS_ENVIRONMENT) set -e; \
	bash $(srcdir)/tests/bench/load.sh 20 60 highlands; \
	RECEIVE_BUFFER=212992 bash $(srcdir)/tests/bench/load.sh 2000 60 highlands; \
	bash $(srcdir)/tests/bench/idle.sh
BENCHMARKS += bench-load
if HAVE_CHECK
bench-traffic: all test-relay$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) set -e; for track in airfield highlands club; do \
		ROUND_TRIP_MS=60 bash $(srcdir)/tests/bench/load.sh 20 90 $$track; \
	done
BENCHMARKS += bench-traffic
endif
EXTRA_PROGRAMS += time-league
time_league_SOURCES = tests/bench/league.c
time_league_LDADD = $(SERVER_LINK)
bench-league: time-league$(EXEEXT)
	./time-league
BENCHMARKS += bench-league

if HAVE_CHECK
EXTRA_PROGRAMS += time-join time-replay make-race
time_join_SOURCES = tests/bench/join.c client-sdk/bot/tracks.c
time_join_LDADD = $(CLIENT_LINK)
time_replay_SOURCES = tests/bench/replay.c
time_replay_LDADD = $(CLIENT_LINK)
make_race_SOURCES = tests/bench/make_race.c tests/sim/scenario.c
make_race_LDADD = $(TEST_LINK)
bench-interfaces: all time-join$(EXEEXT) time-replay$(EXEEXT) make-race$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/interfaces.sh
BENCHMARKS += bench-interfaces
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-practice
time_practice_SOURCES = tests/bench/practice.c
time_practice_LDADD = $(TEST_LINK)
bench-practice: time-practice$(EXEEXT)
	./time-practice
BENCHMARKS += bench-practice
endif

if HAVE_CHECK
EXTRA_PROGRAMS += time-view
time_view_SOURCES = tests/bench/view.c tests/sim/scenario.c
time_view_LDADD = $(TEST_LINK)
bench-spectators: all time-view$(EXEEXT)
	./time-view
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/spectators.sh
bench-browsers: all test-browsers$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/bench/browsers.sh
BENCHMARKS += bench-spectators bench-browsers
endif
