#include "server/store/read/listing_queries.h"

#include "server/store/internal.h"
#include "server/store/read/listing.h"
#include "server/store/read/page.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each query is joined from pieces. */
/* clang-format off */
#define PAGED " LIMIT :limit OFFSET :offset"
#define UTC(column) "strftime('%Y-%m-%dT%H:%M:%SZ', " column " / 1000, 'unixepoch')"
#define DRIVER_NAME "(SELECT name FROM drivers WHERE driver_id = :driver)"

/* Of boards `o`. */
#define AUDIENCE "-(:public AND EXISTS (SELECT 1 FROM board_audiences WHERE board_id = o.board_id))"
#define SHOWN_ROWS "b.board_id = o.board_id AND b.audience = " AUDIENCE
#define BOARD_SIZE "(SELECT coalesce(sum(size), 0) FROM bands b WHERE " SHOWN_ROWS ")"
#define LEADER(column) \
    "(SELECT " column " FROM bests b JOIN drivers d USING (driver_id) " \
    "WHERE " SHOWN_ROWS " " BOARD_ORDER " LIMIT 1)"
/* How many drivers have both a person's row and an autopilot's. The search starts from the rarer
 * kind. */
#define DRIVERS_TWICE \
    "(SELECT count(*) FROM bests b WHERE " SHOWN_ROWS " AND b.autopilot = (SELECT " \
    "sum(size * autopilot) * 2 < sum(size) FROM bands b WHERE " SHOWN_ROWS ") AND EXISTS (" \
    "SELECT 1 FROM bests t WHERE (t.driver_id, t.board_id, t.audience, t.autopilot) = " \
    "(b.driver_id, b.board_id, b.audience, NOT b.autopilot)))"
#define BOARD_SUMMARY \
    BOARD_SIZE " - " DRIVERS_TWICE " AS drivers, " LEADER("lap_ms") " AS record_ms, " LEADER("d.name") " AS holder, " \
    LEADER("lap_id") " AS lap_id"
/* An event is public if it is held in a public room, or has laps from one. */
#define BOARD_IS_PUBLIC \
    "o.event = '' OR (o.room_id AND NOT " IN_PRIVATE("o.room_id") ") OR " BOARD_SIZE " > 0"

/* Of courses `c`: by its latest name, or by any other that stands for it now. */
#define COURSE_IS_TRACK \
    "c.name = :track COLLATE NOCASE OR c.course_id = " \
    "(SELECT course_id FROM tracks JOIN boards USING (board_id) WHERE name = :track)"
#define TRACKS_BOARDS \
    "(SELECT board_id FROM boards JOIN courses c USING (course_id) WHERE " COURSE_IS_TRACK ")"

/* The gap is to the first row of the same kind: people's laps and the pilot's rank apart. */
#define BOARD_ROW \
    "SELECT :track AS track, b.rank, d.name AS driver, l.lap_ms, l.lap_ms - (SELECT min(lap_ms) " \
    "FROM bests WHERE board_id = :board AND audience = :audience " \
    "AND autopilot = l.autopilot) AS gap_ms, " \
    "sector1_ms, sector2_ms, sector3_ms, l.lap_id, " UTC("l.set_at") " AS set_at, l.autopilot, " \
    "(SELECT car FROM boards WHERE board_id = :board) AS car FROM "
#define BOARD_JOINS \
    " b CROSS JOIN laps l USING (lap_id) CROSS JOIN drivers d ON d.driver_id = l.driver_id"

/* Of races `a`. */
#define RACE_CONDITIONS { \
    [BY_TRACK] = "a.board_id IN " TRACKS_BOARDS, \
    [BY_ROOM] = "+a.room_id IN (SELECT room_id FROM rooms WHERE name = :room)", \
    [BY_DRIVER] = "a.race_id IN (SELECT race_id FROM entries WHERE driver_id = :driver)", \
    [BY_CHAMPIONSHIP] = "a.championship_id = " CHAMPIONSHIP_ID, \
    [BY_ROUND] = "a.round_id = :round", \
    [BY_RACE] = "a.race_id = :race", \
    [BY_PUBLIC] = "NOT " IN_PRIVATE("a.room_id")}

/* Of races `a`: the driver has one of these places on the grid. */
#define DRIVEN(grids) \
    "EXISTS (SELECT 1 FROM entries e WHERE e.race_id = a.race_id AND e.grid IN (" grids ") " \
    "AND +e.driver_id = :driver)"

#define PROTESTED " FROM protests p JOIN race_incidents i USING (incident_id) WHERE NOT :public"
#define PROTESTS_HEAD \
    "SELECT incident_id, v.race_id, " UTC("p.at") " AS at, e.name AS driver, text, at_fault, " \
    "reason, review FROM (SELECT p.*" PROTESTED
#define PROTESTS_TAIL \
    "ORDER BY p.at DESC" PAGED ") p CROSS JOIN incidents v USING (incident_id) " \
    "CROSS JOIN entry_names e ON e.race_id = v.race_id AND e.grid = p.grid ORDER BY p.at DESC"

/* Standings would give a private race away, so one such race hides its whole championship. */
#define PUBLIC_CHAMPIONSHIPS \
    "(SELECT h.name FROM championships h JOIN hosts USING (championship_id) " \
    "JOIN rooms USING (room_id) GROUP BY h.name HAVING NOT max(private))"
#define IS_PUBLIC_SEASON "+championship IN " PUBLIC_CHAMPIONSHIPS
#define CHAMPIONSHIP_ID "(SELECT championship_id FROM championships WHERE name = :championship)"
#define IS_CHAMPIONSHIP "championship = :championship COLLATE NOCASE"
#define IS_TEAM "same_name(team, :team)"
#define SEASON_CONDITIONS \
    [BY_CHAMPIONSHIP] = IS_CHAMPIONSHIP, \
    [BY_TEAM] = IS_TEAM, [BY_PUBLIC] = IS_PUBLIC_SEASON

/* Points go by the place in the class. */
#define SCORES \
    "SELECT *, iif(class IS NULL, position, (SELECT class_position FROM entries e " \
    "WHERE e.race_id = v.race_id AND e.position = v.position)) AS class_position FROM race_points v "
/* The view's own order. Without it SQLite runs the view apart, and filters its rows afterwards. */
#define SCORES_ORDER "ORDER BY championship, round, race_id, position NULLS LAST"

/* Of rounds `u`. */
#define ROUND_CONDITIONS \
    [BY_ROOM] = "+u.room_id IN (SELECT room_id FROM rooms WHERE name = :room)", \
    [BY_CHAMPIONSHIP] = "u.championship_id = " CHAMPIONSHIP_ID, \
    [BY_ROUND] = "u.round_id = :round", [BY_PUBLIC] = "NOT " IN_PRIVATE("u.room_id")

/* Of drivers `d`. */
#define CAREER \
    " FROM careers w WHERE w.driver_id = d.driver_id AND NOT (:public AND " \
    "EXISTS (SELECT 1 FROM rooms WHERE private) AND " IN_PRIVATE("w.room_id") ")"
#define CAREER_TOTAL(column) "(SELECT coalesce(sum(" column "), 0)" CAREER ") AS " column

/* Each track `t`, with its course `c` and its current board `o` for the car. */
#define TRACK_BOARDS \
    "FROM tracks t CROSS JOIN boards own USING (board_id) CROSS JOIN courses c USING (course_id) " \
    "CROSS JOIN boards o USING (course_id, model, event) WHERE o.car = lower(:car)"

const listing_query listing_track_boards = {
    "SELECT o.board_id, " AUDIENCE ", t.name " TRACK_BOARDS,
    {[BY_TRACK] = "t.name = :track"},
    "ORDER BY t.name"};

const listing_query listing_any_boards = {
    "SELECT o.board_id, " AUDIENCE ", c.name "
    "FROM boards o JOIN courses c USING (course_id) WHERE 1",
    {[BY_TRACK] = COURSE_IS_TRACK, [BY_EVENT] = "o.event = :event", [BY_CAR] = "o.car = lower(:car)",
     [BY_BOARD] = "o.board_id = :board", [BY_PUBLIC] = BOARD_IS_PUBLIC},
    "ORDER BY c.name, o.board_id"};

const listing_query listing_score_counts = {
    "SELECT * FROM (SELECT h.name AS championship, round, score_count FROM championships h "
    "CROSS JOIN held_rounds USING (championship_id)) WHERE 1",
    {[BY_CHAMPIONSHIP] = IS_CHAMPIONSHIP, [BY_PUBLIC] = IS_PUBLIC_SEASON},
    "ORDER BY championship, round"};

const listing_query listing_driver_rank = {
    BOARD_ROW "ranked_rows" BOARD_JOINS " WHERE b.driver_id = :driver AND b.board_id = :board "
    "AND b.audience = :audience",
    {0},
    "ORDER BY b.autopilot" PAGED};

const listing_query listing_queries[] = {
    [LISTING_LEADERBOARD] = {
        BOARD_ROW BOARD_PAGE(":board", ":audience", ":offset", ":limit") BOARD_JOINS,
        {0}, "ORDER BY b.rank"},

    [LISTING_BOARDS] = {
        "SELECT o.board_id, c.name AS track, nullif(o.event, '') AS event, "
        UTC("o.opens_at") " AS opens_at, " UTC("o.closes_at") " AS closes_at, o.model, "
        "(o.course_id, o.model, o.event) IN (SELECT course_id, model, event FROM tracks "
        "JOIN boards USING (board_id)) AS current, " BOARD_SUMMARY ", "
        "lower(hex(c.digest)) AS course, o.car FROM boards o JOIN courses c USING (course_id) WHERE 1",
        {[BY_TRACK] = COURSE_IS_TRACK, [BY_EVENT] = "o.event = :event",
         [BY_BOARD] = "o.board_id = :board", [BY_PUBLIC] = BOARD_IS_PUBLIC},
        "ORDER BY o.board_id DESC" PAGED},

    [LISTING_TRACKS] = {
        "SELECT t.name AS track, c.length_m, " BOARD_SUMMARY ", o.board_id, "
        "lower(hex(c.digest)) AS course " TRACK_BOARDS,
        {[BY_TRACK] = "t.name = :track"},
        "ORDER BY t.name" PAGED},

    [LISTING_DRIVERS] = {
        "SELECT d.name AS driver, " CAREER_TOTAL("laps") ", " CAREER_TOTAL("races") ", "
        CAREER_TOTAL("wins") ", " CAREER_TOTAL("podiums") ", "
        "(SELECT " UTC("max(last_lap_at)") CAREER ") AS last_lap_at FROM drivers d WHERE 1",
        {[BY_DRIVER] = "d.driver_id = :driver", [BY_SEARCH] = "name_has(d.folded, :search)",
         [BY_BOARD] = "EXISTS (SELECT 1 FROM boards o CROSS JOIN bests b ON " SHOWN_ROWS
                      " WHERE o.board_id = :board AND b.driver_id = d.driver_id)",
         [BY_PUBLIC] = "EXISTS (SELECT 1" CAREER " AND laps + races > 0)"},
        "ORDER BY d.folded" PAGED},

    [LISTING_LAPS] = {
        "SELECT v.* FROM (SELECT lap_id FROM laps l WHERE 1",
        {[BY_TRACK] = "l.board_id IN " TRACKS_BOARDS,
         [BY_EVENT] = "l.event_board_id IN (SELECT board_id FROM boards WHERE event = :event)",
         [BY_DRIVER] = "l.driver_id = :driver",
         [BY_ROOM] = "l.room_id IN (SELECT room_id FROM rooms WHERE name = :room)",
         [BY_RACE] = "l.race_id = :race", [BY_LAP] = "l.lap_id = :lap",
         [BY_BEFORE] = "l.lap_id < :before",
         [BY_PUBLIC] = "NOT " IN_PRIVATE("l.room_id")},
        "ORDER BY lap_id DESC" PAGED ") page CROSS JOIN lap_times v USING (lap_id) "
        "ORDER BY page.lap_id DESC"},

    [LISTING_RACES] = {
        "SELECT a.race_id, " UTC("a.started_at") " AS started_at, r.name AS room, c.name AS track, "
        "h.name AS championship, (SELECT count(*) FROM entries WHERE race_id = a.race_id) AS cars, "
        "(SELECT max(laps) FROM entries WHERE race_id = a.race_id) AS laps, "
        "(SELECT coalesce(name, bot_name) FROM entries LEFT JOIN drivers USING (driver_id) "
        " WHERE race_id = a.race_id AND position = 1 AND laps AND classified"
        " AND a.state <> 'abandoned') AS winner, a.state, a.ending = 2 AS interrupted, "
        "EXISTS (SELECT 1 FROM replays WHERE race_id = a.race_id) AS has_replay, "
        "lower(hex(c.digest)) AS course, a.round_id, (SELECT round FROM held_rounds k WHERE "
        "k.round_id = a.round_id AND k.championship_id = a.championship_id) AS round, "
        "nullif(a.session, '') AS session "
        "FROM races a CROSS JOIN rooms r USING (room_id) CROSS JOIN boards o USING (board_id) "
        "CROSS JOIN courses c USING (course_id) LEFT JOIN championships h USING (championship_id) "
        "WHERE a.race_id IN (SELECT race_id FROM races a WHERE 1",
        RACE_CONDITIONS,
        "ORDER BY a.race_id DESC" PAGED ") ORDER BY a.race_id DESC"},

    [LISTING_RESULTS] = {
        "SELECT v.*, (SELECT points FROM entries e CROSS JOIN scores USING (race_id, driver_id, grid) "
        "WHERE e.race_id = v.race_id AND e.grid = v.grid) AS points FROM race_results v WHERE race_id IN (SELECT race_id FROM races a "
        "WHERE a.state IN ('provisional', 'final')",
        RACE_CONDITIONS,
        "ORDER BY a.race_id DESC" PAGED ") "
        "AND (NOT :driver OR (v.driver = " DRIVER_NAME " AND NOT v.bot)) "
        "ORDER BY v.race_id DESC, v.position"},

    /* These two find their page in the bare tables, so a skipped row costs little. */
    [LISTING_PIT_STOPS] = {
        "SELECT v.* FROM (SELECT a.race_id, grid, number AS stop "
        "FROM races a CROSS JOIN stops s USING (race_id) WHERE (NOT :driver OR " DRIVEN("s.grid") ")",
        RACE_CONDITIONS,
        "ORDER BY a.race_id DESC, race_lap, grid" PAGED ") page CROSS JOIN pit_stops v "
        "USING (race_id, grid, stop) ORDER BY v.race_id DESC, v.race_lap, v.grid"},

    [LISTING_INCIDENTS] = {
        "SELECT v.*, iif(EXISTS (SELECT 1 FROM replays WHERE race_id = v.race_id) "
        "AND NOT " IN_PRIVATE("page.room_id") ", "
        "printf('/play?race=%d&at=%d', v.race_id, at_ms), NULL) AS replay "
        "FROM (SELECT incident_id, a.room_id FROM races a CROSS JOIN race_incidents i USING (race_id) "
        "WHERE (NOT :driver OR " DRIVEN("i.grid, i.other_grid") ")",
        RACE_CONDITIONS,
        "ORDER BY a.race_id DESC, incident_id" PAGED ") page CROSS JOIN incidents v "
        "USING (incident_id) ORDER BY v.race_id DESC, incident_id"},

    [LISTING_CHAMPIONSHIPS] = {
        "SELECT h.name AS championship, (SELECT coalesce(max(round), 0) FROM held_rounds k "
        "WHERE k.championship_id = h.championship_id) AS rounds, "
        "nullif(replace(trim(p.points, '[]'), ',', ' '), '') AS points, "
        "coalesce(fastest_lap_points, 0) AS fastest_lap_points, dropped_scores, "
        "coalesce(pole_points, 0) AS pole_points, places > 0 AS sign_ups, "
        "nullif(places, 0) AS places FROM championships h "
        "LEFT JOIN scales p ON p.championship_id = h.championship_id AND p.session = '' WHERE 1",
        {[BY_CHAMPIONSHIP] = "h.name = :championship", [BY_PUBLIC] = "h.name IN " PUBLIC_CHAMPIONSHIPS},
        "ORDER BY h.championship_id DESC" PAGED},

    /* These views have an order of their own, which their indexes give without a sort. */
    [LISTING_STANDINGS] = {
        "SELECT * FROM standings WHERE 1",
        {SEASON_CONDITIONS, [BY_DRIVER] = "driver = " DRIVER_NAME}, PAGED},

    /* A driver's and a team's conditions pass over whole rounds and races that they had no part in. */
    [LISTING_SCORES] = {
        SCORES "WHERE (championship, round) >= (:first_championship, :first_round)",
        {[BY_CHAMPIONSHIP] = IS_CHAMPIONSHIP, [BY_PUBLIC] = IS_PUBLIC_SEASON,
         [BY_DRIVER] = "+driver = " DRIVER_NAME " AND +round_id IN (SELECT round_id FROM "
                       "championships CROSS JOIN round_scores USING (championship_id) "
                       "WHERE driver_id = :driver)",
         [BY_TEAM] = IS_TEAM " AND (:round OR +race_id IN (SELECT race_id FROM teams m "
                     "CROSS JOIN scores USING (team_id) WHERE same_name(name, :team) AND coalesce("
                     "m.championship_id = " CHAMPIONSHIP_ID ", 1)))",
         [BY_ROUND] = "round_id = :round",
         [BY_RACE] = "race_id = :race AND "
                     "round_id = (SELECT round_id FROM races WHERE race_id = :race)"},
        SCORES_ORDER PAGED},

    [LISTING_TEAMS] = {"SELECT * FROM team_standings WHERE 1", {SEASON_CONDITIONS}, PAGED},

    [LISTING_ENTRIES] = {
        "SELECT * FROM entry_lists WHERE 1",
        {SEASON_CONDITIONS, [BY_DRIVER] = "driver = " DRIVER_NAME}, PAGED},

    [LISTING_CALENDAR] = {
        "SELECT room, championship, round, name, track, starts_at, state, round_id, course, uid "
        "FROM calendar_rows u WHERE 1",
        {ROUND_CONDITIONS},
        "ORDER BY starts_at NULLS LAST, room, name" PAGED},

    [LISTING_ROUNDS] = {
        "SELECT u.round_id, r.name AS room, h.name AS championship, k.round, "
        "nullif(u.name, '') AS name, c.name AS track, " UTC("s.started_at") " AS started_at, "
        "(SELECT count(*) FROM races a WHERE a.round_id = u.round_id "
        " AND a.state IN ('provisional', 'final')) AS races, "
        "(SELECT coalesce(min(a.state = 'final'), 0) FROM races a WHERE a.round_id = u.round_id "
        " AND a.state <> 'abandoned') AS final, lower(hex(c.digest)) AS course "
        "FROM rounds u CROSS JOIN sessions s ON s.round_id = u.round_id AND s.slot = 0 "
        "CROSS JOIN rooms r ON r.room_id = u.room_id CROSS JOIN boards o ON o.board_id = s.board_id "
        "CROSS JOIN courses c ON c.course_id = o.course_id "
        "LEFT JOIN championships h ON h.championship_id = u.championship_id "
        "LEFT JOIN held_rounds k ON k.round_id = u.round_id "
        "AND k.championship_id = u.championship_id WHERE 1",
        {ROUND_CONDITIONS},
        "ORDER BY u.round_id DESC" PAGED},

    [LISTING_QUALIFYING] = {
        "SELECT * FROM qualifying_results v WHERE round_id IN (SELECT round_id FROM rounds u "
        "WHERE EXISTS (SELECT 1 FROM qualifiers q WHERE q.round_id = u.round_id)",
        {ROUND_CONDITIONS,
         [BY_DRIVER] = "u.round_id IN (SELECT round_id FROM qualifiers WHERE driver_id = :driver)"},
        "ORDER BY u.round_id DESC" PAGED ") "
        "AND (NOT :driver OR (v.driver = " DRIVER_NAME " AND NOT v.bot)) "
        "ORDER BY v.round_id DESC, v.slot, v.position"},

    [LISTING_DECISIONS] = {
        "SELECT v.* FROM log g CROSS JOIN stewards_decisions v USING (log_id) "
        "WHERE g.what IS NOT NULL",
        {[BY_CHAMPIONSHIP] = "g.championship_id = " CHAMPIONSHIP_ID,
         [BY_RACE] = "g.race_id = :race", [BY_LAP] = "g.lap_id = :lap",
         [BY_ROUND] = "g.race_id IN (SELECT race_id FROM races WHERE round_id = :round)",
         [BY_DRIVER] = "g.driver_id = :driver AND team IS NULL", [BY_TEAM] = IS_TEAM,
         [BY_PUBLIC] = "CASE WHEN g.race_id THEN NOT " IN_PRIVATE(
             "(SELECT room_id FROM races WHERE race_id = g.race_id)") " WHEN g.lap_id THEN NOT "
             IN_PRIVATE("(SELECT room_id FROM laps WHERE lap_id = g.lap_id)")
             " ELSE " IS_PUBLIC_SEASON " END"},
        "ORDER BY g.log_id DESC" PAGED},

    [LISTING_SIGN_UPS] = {
        "SELECT h.name AS championship, d.name AS driver, state, " UTC("asked_at") " AS asked_at, "
        "lower(hex(key)) AS key FROM sign_ups s JOIN championships h USING (championship_id) "
        "JOIN drivers d USING (driver_id) WHERE NOT :public",
        {[BY_CHAMPIONSHIP] = "h.name = :championship", [BY_DRIVER] = "driver_id = :driver"},
        "ORDER BY state <> 'pending', h.name, s.asked_at" PAGED},

    [LISTING_RATINGS] = {
        "SELECT driver, skill, safety, races, distance_km, blames FROM (SELECT audience, driver_id "
        "FROM latest_ratings CROSS JOIN drivers USING (driver_id) WHERE audience = -:public",
        {[BY_DRIVER] = "driver_id = :driver"},
        "ORDER BY skill DESC, name" PAGED ") CROSS JOIN audience_ratings USING (audience, driver_id) "
        "ORDER BY skill DESC, driver"},

    [LISTING_PROTESTS] = {
        PROTESTS_HEAD, {[BY_RACE] = "i.race_id = :race"}, PROTESTS_TAIL},

    [LISTING_OPEN_PROTESTS] = {PROTESTS_HEAD " AND NOT reviewed", {0}, PROTESTS_TAIL},

    [LISTING_EVENTS] = {
        "SELECT board_id FROM boards o WHERE event <> ''",
        {[BY_PUBLIC] = BOARD_IS_PUBLIC},
        "ORDER BY closes_at <= unixepoch() * 1000 IS 1, opens_at > unixepoch() * 1000 IS 1, "
        "abs(closes_at - unixepoch() * 1000) NULLS LAST, board_id DESC" PAGED},

    [LISTING_OTHER_BOARDS] = {
        "SELECT board_id, nullif(event, '') AS event FROM boards o WHERE (event <> '' OR ("
        "board_id NOT IN (SELECT board_id FROM tracks) AND (course_id, model) IN "
        "(SELECT course_id, model FROM tracks JOIN boards USING (board_id))))",
        {[BY_DRIVER] = "board_id IN (SELECT board_id FROM bests WHERE driver_id = :driver)",
         [BY_PUBLIC] = BOARD_IS_PUBLIC},
        "ORDER BY board_id DESC" PAGED},

    [LISTING_BEST_AUTOPILOT] = {
        "SELECT (SELECT lap_id FROM bests b WHERE " SHOWN_ROWS " AND autopilot = 1 " BOARD_ORDER
        " LIMIT 1) AS lap_id FROM boards o WHERE board_id = :board",
        {0}, ""},

    [LISTING_HELD_ROUNDS] = {
        "SELECT k.round_id, k.round, c.name AS track FROM held_rounds k "
        "CROSS JOIN races a ON a.race_id = k.first_race_id CROSS JOIN boards o USING (board_id) "
        "CROSS JOIN courses c USING (course_id) WHERE k.championship_id = " CHAMPIONSHIP_ID,
        {[BY_PUBLIC] = "NOT " IN_PRIVATE("a.room_id")},
        "ORDER BY k.round DESC" PAGED},

    [LISTING_LATEST_SCORES] = {
        SCORES "WHERE round > (SELECT max(round) FROM held_rounds "
        "WHERE championship_id = " CHAMPIONSHIP_ID ") - :limit",
        {SEASON_CONDITIONS}, SCORES_ORDER},

    [LISTING_HOSTS] = {
        "SELECT DISTINCT r.name AS room FROM hosts CROSS JOIN rooms r USING (room_id) "
        "WHERE championship_id = " CHAMPIONSHIP_ID,
        {[BY_PUBLIC] = "NOT r.private"},
        "ORDER BY last_race_id DESC" PAGED},

    [LISTING_LATEST_RESULT] = {
        "SELECT race_id, c.name AS track FROM races CROSS JOIN boards USING (board_id) "
        "CROSS JOIN courses c USING (course_id) WHERE race_id = (SELECT max((SELECT max(race_id) "
        "FROM races a WHERE a.room_id = r.room_id AND +a.state IN ('provisional', 'final'))) "
        "FROM rooms r WHERE r.name = :room AND NOT (:public AND r.private))",
        {0}, ""},

    [LISTING_CROSSINGS] = {
        "SELECT race_lap, grid FROM races a CROSS JOIN crossings USING (race_id) WHERE 1",
        RACE_CONDITIONS,
        "ORDER BY race_id, race_lap, raced_us, grid"},

    [LISTING_LOG] = {
        "SELECT * FROM stewards_log WHERE NOT :public",
        {[BY_RACE] = "race_id = :race", [BY_LAP] = "lap_id = :lap",
         [BY_DRIVER] = "log_id IN (SELECT log_id FROM log WHERE "
                       "coalesce(driver_id = :driver, subject = " DRIVER_NAME "))"},
        "ORDER BY log_id DESC" PAGED},

    [LISTING_BANS] = {
        "SELECT label AS banned, iif(by_address, 'address', 'key') AS kind, "
        UTC("since_at") " AS since_at, " UTC("until_at") " AS until_at, reason, "
        "iif(by_address, NULL, lower(hex(target))) AS key FROM bans "
        "WHERE NOT :public AND (until_at IS NULL OR until_at > unixepoch() * 1000)",
        {0},
        "ORDER BY bans.since_at DESC" PAGED},

    [LISTING_KEYS] = {
        "SELECT name AS driver, enrolled, code_digest IS NOT NULL AS code_unused, "
        "nullif(lower(hex(key)), '') AS key FROM drivers WHERE NOT :public AND guest_of IS NULL",
        {[BY_DRIVER] = "driver_id = :driver"},
        "ORDER BY folded" PAGED},

    [LISTING_TRUSTED] = {
        "SELECT label, (SELECT count(*) FROM imports i WHERE i.origin = t.origin) AS laps, "
        "lower(hex(origin)) AS key FROM trusted t WHERE NOT :public",
        {0},
        "ORDER BY label" PAGED},
};

const char *listing_count_head(listing_kind kind)
{
    static const char *const heads[sizeof listing_queries / sizeof *listing_queries] = {
        [LISTING_LEADERBOARD] = "SELECT coalesce(sum(size), 0) AS total FROM bands "
                                "WHERE board_id = :board AND audience = :audience",
        [LISTING_DRIVERS] = "SELECT count(*) AS total FROM drivers d WHERE 1",
        [LISTING_LAPS] = "SELECT count(*) AS total FROM laps l WHERE 1",
        [LISTING_RACES] = "SELECT count(*) AS total FROM races a WHERE 1",
        [LISTING_STANDINGS] =
            "SELECT count(*) AS total FROM (SELECT h.name AS championship, "
            "(SELECT name FROM drivers WHERE driver_id = holder_id) AS driver, "
            "(SELECT m.name FROM drivers d CROSS JOIN lineups l USING (folded) JOIN teams m USING (team_id) "
            " WHERE driver_id = holder_id AND l.championship_id = h.championship_id) AS team "
            "FROM championships h CROSS JOIN ranks USING (championship_id) WHERE is_team = 0) WHERE 1",
        [LISTING_OPEN_PROTESTS] = "SELECT count(*) AS total" PROTESTED " AND NOT reviewed",
        [LISTING_RATINGS] = "SELECT count(*) AS total FROM latest_ratings WHERE audience = -:public",
    };
    return heads[kind];
}
/* clang-format on */
/* NOLINTEND(bugprone-suspicious-missing-comma) */
