#include "server/store/fleet/merge_settle.h"

#include "server/store/season/season.h"

static void offer_lap(store *db, sql_row row)
{
    int64_t board_id = take_int(&row), event_board_id = take_int(&row);
    board_entry entry = {.lap_id = take_int(&row)};
    entry.driver_id = take_int(&row);
    entry.set_unix_ms = take_int(&row);
    entry.lap_ms = take_u32(&row);
    entry.autopilot = take_int(&row);
    entry.audience = take_int(&row);
    bool is_best = board_offer(db, board_id, &entry);
    if (event_board_id)
        is_best |= board_offer(db, event_board_id, &entry);
    if (is_best)
        sql_run(db, "UPDATE proofs SET pinned = 1 WHERE lap_id = ? AND NOT pinned",
                INT(entry.lap_id));
}

/* Of a driver's new laps for one audience, only the best can come to stand on a board. The fastest
 * go first, so that none is put there only to be replaced. */
static void settle_boards(store *db)
{
    sqlite3_stmt *rows = sql_query(
        db,
        "WITH offered AS (SELECT board_id, event_board_id, lap_id, driver_id, set_at, lap_ms, "
        " autopilot, coalesce(audience, ?) AS seen_by FROM new_laps CROSS JOIN laps ON lap_id = id "
        " LEFT JOIN rooms USING (room_id) WHERE eligible AND NOT voided) "
        "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY driver_id, board_id, "
        " event_board_id, autopilot, seen_by ORDER BY lap_ms, set_at, lap_id) AS place "
        " FROM offered) WHERE place = 1 ORDER BY board_id, lap_ms",
        INT(AUDIENCE_PUBLIC));
    while (sql_next(db, rows))
        offer_lap(db, (sql_row){rows, 0});
    rows = sql_query(db, "SELECT board_id, driver_id FROM stale_bests UNION "
                         "SELECT event_board_id, driver_id FROM stale_bests");
    while (sql_next(db, rows))
        board_recount(db, sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1));
}

/* Either side's imports may have met a new driver, or a change of trust. */
static void settle_imports(store *db)
{
    sqlite3_stmt *keys = sql_query(
        db, "SELECT driver_key FROM (SELECT *, own OR origin IN (SELECT origin FROM trusted) "
            " AS is_trusted FROM imports) i CROSS JOIN laps l USING (lap_id) "
            "CROSS JOIN drivers USING (driver_id) WHERE l.eligible <> (i.eligible AND is_trusted) "
            "OR iif(guest_of IS NULL, NOT is_trusted, "
            " is_trusted AND driver_key IN (SELECT key FROM drivers)) GROUP BY +driver_key");
    while (sql_next(db, keys)) {
        uint8_t key[RECORD_KEY_BYTES];
        take_bytes(&(sql_row){keys, 0}, key, sizeof key);
        imports_settle_key(db, key);
    }
}

static void settle_results(store *db)
{
    sqlite3_stmt *rows = sql_query(db, "SELECT round_id, slot FROM stale_qualifying");
    while (sql_next(db, rows))
        qualifying_reclassify(db, sqlite3_column_int64(rows, 0),
                              (uint32_t)sqlite3_column_int64(rows, 1));
    rows = sql_query(db, "SELECT race_id FROM revised_races WHERE race_id NOT IN new_races");
    while (sql_next(db, rows))
        race_reclassify(db, sqlite3_column_int64(rows, 0));
}

static void copy_scores(store *db, int64_t race_id)
{
    sql_run(db,
            "INSERT INTO scores (race_id, driver_id, class, team_id, grid, place, pole, autopilot, "
            "points) SELECT a.ours, d.ours, class, t.ours, grid, place, pole, autopilot, points "
            "FROM races_map a CROSS JOIN other.scores ON race_id = a.theirs "
            "CROSS JOIN drivers_map d ON d.theirs = driver_id "
            "LEFT JOIN teams_map t ON t.theirs = team_id WHERE a.ours = ?",
            INT(race_id));
}

/* It keeps the points that it was made final with, unless this side has changed its result. */
static void make_final(store *db, int64_t race_id)
{
    if (sql_int(db,
                "SELECT o.state = 'final' AND NOT EXISTS ("
                " SELECT grid, position, classified, fastest_lap FROM entries WHERE race_id = ?1 "
                " EXCEPT SELECT grid, position, classified, fastest_lap FROM other.entries "
                " WHERE race_id = theirs) FROM races_map CROSS JOIN other.races o "
                "ON o.race_id = theirs WHERE ours = ?1 AND o.championship_id",
                INT(race_id)))
        race_take_scores(db, race_id, copy_scores);
    sql_run(db, "UPDATE races SET state = 'final' WHERE race_id = ? AND state = 'provisional'",
            INT(race_id));
}

/* A round's final races come first, because they decide whether its pole has been paid. */
static void settle_points(store *db)
{
    sqlite3_stmt *rows =
        sql_query(db, "SELECT race_id, n.state IS 'final' FROM races LEFT JOIN revised_races n "
                      "USING (race_id) WHERE n.race_id OR championship_id IN adopted_championships "
                      "ORDER BY +round_id, 2 DESC, race_id");
    while (sql_next(db, rows))
        (sqlite3_column_int(rows, 1) ? make_final : race_rescore)(db,
                                                                  sqlite3_column_int64(rows, 0));
}

static void settle_seasons(store *db)
{
    sqlite3_stmt *rows =
        sql_query(db, "SELECT championship_id, 1, team_id FROM teams WHERE team_id IN new_teams "
                      "UNION SELECT championship_id, is_team, holder_id FROM sanctions "
                      "WHERE points AND log_id IN new_log");
    while (sql_next(db, rows))
        season_review(db, sqlite3_column_int64(rows, 0), sqlite3_column_int(rows, 1),
                      sqlite3_column_int64(rows, 2));
    for (rows = sql_query(db, "SELECT ours FROM championships_map"); sql_next(db, rows);) {
        reserves_move_up(db, sqlite3_column_int64(rows, 0));
        season_unsettle(db, sqlite3_column_int64(rows, 0));
    }
    seasons_settle(db);
}

void merge_settle(store *db)
{
    settle_boards(db);
    settle_imports(db);
    settle_results(db);
    settle_points(db);
    settle_seasons(db);
    do {
        ratings_refresh(db);
        answers_discard(&db->uncommitted); /* Nobody is listening, and they would pile up. */
    } while (ratings_are_stale(db));
}
