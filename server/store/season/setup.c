/* What the configuration says of championships: their points, teams, entry lists and calendar. */
#include <stdio.h>
#include <string.h>

#include "server/core/base/names.h"
#include "server/store/season/season.h"

int64_t championship_for(store *db, const char *typed)
{
    char spelling[RECORD_LABEL_SIZE];
    const char *name = stored_name(db, STORED_CHAMPIONSHIP, typed, spelling);
    sql_run(db, "INSERT OR IGNORE INTO championships (name) VALUES (?)", TEXT(name));
    return sql_int(db, "SELECT championship_id FROM championships WHERE name = ?", TEXT(name));
}

int64_t team_named(store *db, int64_t championship_id, const char *name)
{
    return sql_int(db, "SELECT team_id FROM teams WHERE championship_id = ? AND same_name(name, ?)",
                   INT(championship_id), TEXT(name));
}

static void list_points(const uint16_t points[RECORD_MAX_ENTRANTS], char *list)
{
    list += sprintf(list, "[");
    for (size_t place = 0; place < RECORD_MAX_ENTRANTS && points[place]; place++)
        list += sprintf(list, "%s%u", place ? "," : "", points[place]);
    sprintf(list, "]");
}

void scale_save(store *db, const record_scale *scale)
{
    int64_t id = championship_for(db, scale->championship);
    char list[RECORD_MAX_ENTRANTS * sizeof "65535," + sizeof "[]"];
    list_points(scale->points, list);
    if (!sql_run(db,
                 "INSERT INTO scales (championship_id, session, points, fastest_lap_points, "
                 "pole_points) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE "
                 "SET (points, fastest_lap_points, pole_points) = (?3, ?4, ?5) "
                 "WHERE (points, fastest_lap_points, pole_points) <> (?3, ?4, ?5)",
                 INT(id), TEXT(scale->session), TEXT(list), INT(scale->fastest_lap_points),
                 INT(scale->pole_points)))
        return;
    sqlite3_stmt *rounds = sql_query(db,
                                     "SELECT DISTINCT round_id FROM races WHERE championship_id = "
                                     "?1 AND state = 'provisional' AND ?2 IN ('', +session)",
                                     INT(id), TEXT(scale->session));
    while (sql_next(db, rounds))
        round_rescore(db, sqlite3_column_int64(rounds, 0));
}

static int64_t team_save(store *db, int64_t championship_id, const record_lineup *line)
{
    int64_t team_id = team_named(db, championship_id, line->team);
    return sql_int(db,
                   "INSERT INTO teams (team_id, championship_id, name, colour, is_configured) "
                   "VALUES (?1, ?2, ?3, nullif(?4, ''), 1) ON CONFLICT DO UPDATE "
                   "SET (name, colour, is_configured) = (?3, nullif(?4, ''), 1) RETURNING team_id",
                   INT_OR_NULL(team_id), INT(championship_id), TEXT(line->team),
                   TEXT(line->colour));
}

static void lineup_save(store *db, int64_t championship_id, const record_lineup *line)
{
    int64_t team_id = line->team[0] ? team_save(db, championship_id, line) : 0;
    char folded[NAME_FOLDED_SIZE];
    if (line->driver[0] && name_fold(line->driver, folded))
        sql_run(
            db,
            "INSERT OR IGNORE INTO lineups (championship_id, folded, name, team_id, is_entered) "
            "VALUES (?, ?, ?, ?, ?)",
            INT(championship_id), TEXT(folded), TEXT(line->driver), INT_OR_NULL(team_id),
            INT(line->is_entered));
}

/* Teams that come to a season under way take what their drivers have scored so far. */
static void backdate_teams(store *db, int64_t championship_id)
{
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT race_id, driver_id, l.team_id FROM lineups l "
                  "CROSS JOIN drivers USING (folded) CROSS JOIN entries "
                  "USING (driver_id) CROSS JOIN races a USING (race_id) WHERE "
                  "l.championship_id = ?1 AND a.championship_id = ?1 AND l.team_id",
                  INT(championship_id));
    while (sql_next(db, rows))
        race_set_team(db, sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                      sqlite3_column_int64(rows, 2));
}

static void lineups_save(store *db, int64_t id, const record *item)
{
    bool had_teams = sql_int(db, "SELECT 1 FROM teams WHERE championship_id = ?", INT(id));
    sql_run(db, "DELETE FROM lineups WHERE championship_id = ?", INT(id));
    sql_run(db, "UPDATE teams SET is_configured = 0 WHERE championship_id = ?", INT(id));
    const record_lineup *lines = item->payload;
    for (size_t i = 0; i < item->payload_bytes / sizeof *lines; i++)
        lineup_save(db, id, &lines[i]);
    if (!had_teams)
        backdate_teams(db, id);
    sqlite3_stmt *teams =
        sql_query(db, "SELECT team_id FROM teams WHERE championship_id = ?", INT(id));
    while (sql_next(db, teams))
        season_review(db, id, true, sqlite3_column_int64(teams, 0));
}

void championship_save(store *db, const record *item)
{
    const record_championship *series = &item->championship;
    int64_t id = championship_for(db, series->name);
    /* Entry lists are in the rooms' sections, so a server with no such room would empty them. */
    if (series->has_no_room && sql_int(db,
                                       "SELECT 1 FROM hosts JOIN rooms USING (room_id) WHERE "
                                       "championship_id = ? AND server <> ?",
                                       INT(id), TEXT(db->source.server)))
        return;
    sql_run(db,
            "UPDATE championships SET dropped_scores = ?, places = ?, unsettled = 1 "
            "WHERE championship_id = ?",
            INT(series->dropped_scores), INT(series->places), INT(id));
    record_scale scale = {.fastest_lap_points = series->fastest_lap_points,
                          .pole_points = series->pole_points};
    memcpy(scale.championship, series->name, sizeof scale.championship);
    memcpy(scale.points, series->points, sizeof scale.points);
    scale_save(db, &scale);
    lineups_save(db, id, item);
    reserves_move_up(db, id);
}

void calendar_clear(store *db, const char *server)
{
    sql_run(db, "DELETE FROM fixtures WHERE room_id IN " ROOMS_OF("?"), TEXT(server));
    sql_run(db, "DELETE FROM hosts WHERE last_race_id IS NULL AND room_id IN " ROOMS_OF("?"),
            TEXT(server));
}

void calendar_save(store *db, const record *item)
{
    calendar_clear(db, db->source.server);
    const record_fixture *fixture = item->payload;
    for (size_t left = item->payload_bytes / sizeof *fixture; left > 0; left--, fixture++) {
        int64_t room_id = room_for(db, &fixture->room);
        int64_t id = fixture->championship[0] ? championship_for(db, fixture->championship) : 0;
        if (id)
            sql_run(db, "INSERT OR IGNORE INTO hosts (championship_id, room_id) VALUES (?, ?)",
                    INT(id), INT(room_id));
        if (!fixture->name[0] && !fixture->start_unix_ms)
            continue;
        int64_t board_id = board_for(db, fixture->course, "");
        sql_run(db,
                "INSERT INTO fixtures (room_id, championship_id, name, board_id, starts_at, "
                "lapses_at) VALUES (?1, ?2, ?3, ?4, ?5, ?5 + ?6 * 1000)",
                INT(room_id), INT_OR_NULL(id), TEXT(fixture->name), INT(board_id),
                INT_OR_NULL(fixture->start_unix_ms), INT(fixture->late_start_s));
    }
}
