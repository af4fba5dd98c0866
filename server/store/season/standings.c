/* Turns the running totals into standings: stewards' points, dropped rounds and positions. */
#include "server/store/season/season.h"

#define IS_OF_HOLDER "(championship_id, is_team, holder_id) = (?1, ranks.is_team, ranks.holder_id)"
#define TALLIES " FROM tallies WHERE " IS_OF_HOLDER " AND races > 0"
#define CLASS_TALLIES TALLIES " AND class = ranks.class"
#define SANCTIONS " FROM sanctions s WHERE " IS_OF_HOLDER
#define TOTAL "scored_points - dropped_points + stewards_points"
#define HOLDERS_RANKS " FROM ranks r WHERE " IS_OF_HOLDER

void season_unsettle(store *db, int64_t championship_id)
{
    sql_run(db,
            "UPDATE championships SET unsettled = 1 WHERE championship_id = ? AND NOT unsettled",
            INT(championship_id));
}

void season_review(store *db, int64_t championship_id, bool is_team, int64_t holder_id)
{
    sql_run(db,
            "INSERT INTO ranks (championship_id, is_team, holder_id, class) "
            "SELECT ?1, ?2, ?3, '' WHERE NOT EXISTS (SELECT 1 FROM ranks "
            "WHERE (championship_id, is_team, holder_id) = (?1, ?2, ?3))",
            INT(championship_id), INT(is_team), INT(holder_id));
    sql_run(db,
            "UPDATE ranks SET is_stale = 1 WHERE (championship_id, is_team, holder_id) = (?, ?, ?)",
            INT(championship_id), INT(is_team), INT(holder_id));
    season_unsettle(db, championship_id);
}

/* A row with no races is kept only if it has stewards' points or is a configured team's. Even then
 * it goes once its holder has raced in some class. */
static void remove_empty_rows(store *db, int64_t championship_id)
{
    sql_run(db,
            "DELETE FROM ranks WHERE championship_id = ?1 AND (is_stale OR races = 0) "
            "AND NOT EXISTS (SELECT 1" CLASS_TALLIES ") "
            "AND (class <> '' OR EXISTS (SELECT 1" TALLIES ") "
            " OR NOT ((SELECT total(points)" SANCTIONS ") "
            "  OR (is_team AND (SELECT is_configured FROM teams WHERE team_id = holder_id))))",
            INT(championship_id));
}

/* A `place` of 99 is a car that was not classified, and 100 is a pole without a start. `countback`
 * breaks ties: it is a text that sorts first for whoever has most wins, then most second places,
 * and so on. */
static void add_up(store *db, int64_t championship_id)
{
    sql_run(db,
            "UPDATE ranks SET is_stale = 0, "
            "(races, wins, podiums, autopilot, scored_points, countback) = ("
            " SELECT total(races * (place < 100)), total(races * (place = 1)), "
            " total(races * (place <= 3)), total(autopilot_races) > 0, total(points), "
            " coalesce(group_concat(iif(place < 99, printf('%02d%07d', place, 9999999 - races), "
            " NULL), ''), '') || '99' FROM (SELECT *" CLASS_TALLIES " ORDER BY place)) "
            "WHERE championship_id = ?1 AND is_stale",
            INT(championship_id));
}

/* Each award of points counts in one class. Its holder stays in the standings even with no
 * races. */
static void add_stewards_points(store *db, int64_t championship_id)
{
    sql_run(db,
            "INSERT INTO ranks (championship_id, is_team, holder_id, class) "
            "SELECT ?1, is_team, holder_id, '' FROM sanctions s WHERE championship_id = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM ranks WHERE (championship_id, is_team, holder_id) = "
            " (?1, s.is_team, s.holder_id)) GROUP BY is_team, holder_id HAVING sum(points)",
            INT(championship_id));
    sql_run(db,
            "UPDATE ranks SET stewards_points = (SELECT total(points)" SANCTIONS
            " AND ranks.class = coalesce((SELECT class" HOLDERS_RANKS " AND class = s.class), "
            " (SELECT min(class)" HOLDERS_RANKS "))) "
            "WHERE championship_id = ?1 AND (is_team, holder_id) IN ("
            " SELECT is_team, holder_id FROM sanctions WHERE championship_id = ?1)",
            INT(championship_id));
}

/* Whole rounds are dropped. A missed one is a score of nothing, and so the first to go. */
static void drop_rounds(store *db, int64_t championship_id)
{
    sql_run(db,
            "UPDATE round_scores INDEXED BY dropped_rounds SET dropped = 0 "
            "WHERE championship_id = ? AND dropped",
            INT(championship_id));
    sql_run(db, "UPDATE ranks SET dropped_points = 0 WHERE championship_id = ? AND dropped_points",
            INT(championship_id));
    int64_t counted = sql_int(db,
                              "SELECT max((SELECT coalesce(max(round), 0) FROM held_rounds WHERE "
                              "championship_id = ?1) - dropped_scores, 1) FROM championships "
                              "WHERE championship_id = ?1",
                              INT(championship_id));
    sqlite3_stmt *drivers = sql_query(db,
                                      "SELECT holder_id, class, rounds - ?2 FROM ranks WHERE "
                                      "championship_id = ?1 AND is_team = 0 AND rounds > ?2",
                                      INT(championship_id), INT(counted));
    while (sql_next(db, drivers))
        sql_run(db,
                "UPDATE round_scores SET dropped = 1 WHERE (championship_id, driver_id, class) = "
                "(?1, ?2, ?3) AND round_id IN (SELECT round_id FROM round_scores "
                "WHERE (championship_id, driver_id, class) = (?1, ?2, ?3) "
                "ORDER BY points, round_id DESC LIMIT ?4)",
                INT(championship_id), INT(sqlite3_column_int64(drivers, 0)),
                TEXT((const char *)sqlite3_column_text(drivers, 1)),
                INT(sqlite3_column_int64(drivers, 2)));
    sql_run(db,
            "UPDATE ranks SET dropped_points = d.points FROM ("
            " SELECT driver_id, class, sum(points) AS points FROM round_scores "
            " INDEXED BY dropped_rounds WHERE championship_id = ?1 AND dropped GROUP BY 1, 2) d "
            "WHERE (championship_id, is_team, holder_id, ranks.class) = "
            "(?1, 0, d.driver_id, d.class)",
            INT(championship_id));
}

static void rank(store *db, int64_t championship_id)
{
    sql_run(db,
            "UPDATE ranks SET points = " TOTAL " WHERE championship_id = ? AND points <> " TOTAL,
            INT(championship_id));
    sql_run(db,
            "UPDATE ranks SET position = n.place FROM (SELECT * FROM ("
            " SELECT is_team, holder_id, class, position, rank() OVER (PARTITION BY is_team, class "
            " ORDER BY points DESC, countback) AS place FROM ranks WHERE championship_id = ?1) "
            " WHERE position IS NOT place) n "
            "WHERE (championship_id, ranks.is_team, ranks.holder_id, ranks.class) = "
            "(?1, n.is_team, n.holder_id, n.class)",
            INT(championship_id));
}

void seasons_settle(store *db)
{
    int64_t id;
    while ((id = sql_int(db, "SELECT championship_id FROM championships WHERE unsettled"))) {
        sql_run(db, "UPDATE championships SET unsettled = 0 WHERE championship_id = ?", INT(id));
        remove_empty_rows(db, id);
        add_stewards_points(db, id);
        add_up(db, id);
        drop_rounds(db, id);
        rank(db, id);
        season_announce(db, id, "");
        season_announce_points(db, id);
    }
}
