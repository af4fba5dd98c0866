libserver_a_SOURCES += \
	server/web/api.c \
	server/web/assets.c server/web/assets.h \
	server/web/boards.c \
	server/web/calendar.c \
	server/web/corners.c server/web/corners.h \
	server/web/desk/desk.h server/web/desk/door.c server/web/desk/pages.c server/web/desk/run.c \
	server/web/desk/form.c server/web/desk/form.h \
	server/web/desk/logins.c server/web/desk/logins.h \
	server/web/drivers.c \
	server/web/events.c server/web/events.h \
	server/web/files.c \
	server/web/formats.c server/web/formats.h \
	server/web/games.c server/web/games.h \
	server/web/handlers.h \
	server/web/icalendar.c server/web/icalendar.h \
	server/web/lap.c \
	server/web/lap_chart.c server/web/lap_chart.h \
	server/web/live.c server/web/live.h \
	server/web/outline.c server/web/outline.h \
	server/web/query.c \
	server/web/races.c \
	server/web/replies.c server/web/replies.h \
	server/web/results.c server/web/results.h \
	server/web/seasons.c \
	server/web/serve.c server/web/serve.h \
	server/web/servers.c server/web/servers.h \
	server/web/site.c server/web/site.h \
	server/web/socket.c server/web/socket.h \
	server/web/tables.c server/web/tables.h \
	server/web/template.c server/web/template.h \
	server/web/trace.c server/web/trace.h \
	server/web/visit.c server/web/visit.h

WEB_ASSETS = \
	server/web/assets/tower.css server/web/assets/tower.js server/web/templates/tower.html \
	server/web/assets/dates.js server/web/assets/icon.svg server/web/assets/lap.js \
	server/web/assets/live.js server/web/assets/site.css server/web/assets/tables.css \
	server/web/assets/nearest.js server/web/assets/servers.js server/web/templates/servers.html \
	server/web/templates/elsewhere.html server/web/templates/fleet-room.html \
	server/web/assets/drawings.css \
	server/web/templates/board.html server/web/templates/driver.html \
	server/web/templates/drivers.html server/web/templates/error.html \
	server/web/templates/foot.html server/web/templates/head.html server/web/templates/home.html \
	server/web/templates/lap.html server/web/templates/live.html server/web/templates/name.html \
	server/web/templates/outline.html server/web/templates/pager.html \
	server/web/templates/race.html server/web/templates/race-list.html \
	server/web/templates/races.html server/web/templates/standings.html \
	server/web/templates/timing.html server/web/templates/download.html \
	server/web/templates/unbuilt.html server/web/templates/room.html \
	server/web/assets/desk.css server/web/assets/desk.js \
	server/web/templates/calendar.html server/web/templates/decisions.html \
	server/web/templates/car.html server/web/templates/past-end.html \
	server/web/templates/swatch.html \
	server/web/templates/entries.html server/web/templates/fixture.html \
	server/web/templates/lap-chart.html server/web/templates/qualifying.html \
	server/web/templates/ratings.html server/web/templates/result.html \
	server/web/templates/round.html server/web/templates/season.html \
	server/web/templates/team.html server/web/templates/team-name.html \
	server/web/templates/teams.html server/web/templates/verdict.html \
	server/web/templates/desk/entries.html server/web/templates/desk/form.html \
	server/web/templates/desk/head.html server/web/templates/desk/lines.html \
	server/web/templates/desk/log.html server/web/templates/desk/login.html \
	server/web/templates/desk/night.html server/web/templates/desk/race.html \
	server/web/templates/desk/reason.html server/web/templates/desk/stewards.html

EXTRA_DIST += $(WEB_ASSETS)
BUILT_SOURCES += server/web/assets.inc
CLEANFILES += server/web/assets.inc
# Each file becomes {"name", "text"}, without its indentation.
server/web/assets.inc: $(WEB_ASSETS)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && for file in $(WEB_ASSETS); do \
		echo "{\"$${file#server/web/}\"," && \
		LC_ALL=C sed -e 's/^ *//' -e 's/["\\?]/\\&/g' -e 's/.*/"&\\n"/' $(srcdir)/$$file && \
		echo '},' || exit 1; \
	done >$@.new && mv $@.new $@
# Also when one program is asked for by name, which skips BUILT_SOURCES.
$(srcdir)/server/web/assets.c: | server/web/assets.inc
