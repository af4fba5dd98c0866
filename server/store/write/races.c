/* Races: the grid, each car's progress, and how they ended. */
#include "server/store/feed/feed.h"
#include "server/store/season/season.h"

static void enter(store *db, int64_t race_id, const record_entrant *entrant)
{
    if (sql_int(db, "SELECT 1 FROM entries WHERE race_id = ? AND grid = ?", INT(race_id),
                INT(entrant->grid)))
        return;
    int64_t driver_id = entrant->driver.is_bot ? 0 : driver_for(db, &entrant->driver);
    sql_run(db,
            "INSERT INTO entries (race_id, grid, driver_id, bot_name, colour, number, grid_drop, "
            "car, team_id) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT team_id FROM races "
            "CROSS JOIN "
            "drivers CROSS JOIN lineups USING (championship_id, folded) "
            "WHERE race_id = ?1 AND driver_id = ?3))",
            INT(race_id), INT(entrant->grid), INT_OR_NULL(driver_id),
            TEXT(driver_id ? NULL : entrant->driver.name), INT(entrant->driver.livery.colour),
            INT(entrant->driver.livery.number), INT(entrant->grid_drop), CAR(entrant->car));
}

void race_save_entries(store *db, int64_t race_id, const record *item)
{
    if (!sql_int(db, "SELECT ending = 0 FROM races WHERE race_id = ?", INT(race_id)))
        return;
    const record_entrant *entrant = item->payload;
    for (size_t i = 0; i < record_entrant_count(item); i++, entrant++) {
        enter(db, race_id, entrant);
        sql_run(db,
                "UPDATE entries SET laps = ?3, raced_us = ?4, raced_best_ms = ?5, "
                "raced_penalty_ms = ?6, raced_status = ?7, road_laps = ?8, road_us = ?9, "
                "autopilot = autopilot OR ?10, set_aside = ?11 "
                "WHERE race_id = ?1 AND grid = ?2 AND laps <= ?3",
                INT(race_id), INT(entrant->grid), INT(entrant->laps), INT(entrant->race_time_us),
                INT_OR_NULL(entrant->best_lap_ms), INT(entrant->penalty_ms), INT(entrant->status),
                INT(entrant->road_laps), INT(entrant->road_us), INT(entrant->autopilot),
                INT(entrant->set_aside));
    }
}

void race_save_start(store *db, const record *item)
{
    const record_race_start *race = &item->race_start;
    if (sql_run(db,
                "UPDATE races SET planned_laps = max(planned_laps, ?), "
                "planned_s = max(planned_s, ?) WHERE race_id = ?",
                INT(race->laps), INT(race->duration_s), INT(race->race_id)))
        return;
    int64_t room_id = room_for(db, &race->room), board_id = board_for(db, race->course, "");
    int64_t championship_id = race->championship[0] ? championship_for(db, race->championship) : 0;
    int64_t round_id = race->round_id || !championship_id
                           ? race->round_id
                           : round_add_spent(db, room_id, championship_id);
    sql_run(
        db,
        "INSERT INTO races (race_id, room_id, board_id, championship_id, started_at, "
        "planned_laps, planned_s, round_id, slot, edition, jump_start_ms, cut_ms, wrong_way_ms, "
        "session) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, max(?, 1), ?, ?, ?, ?)",
        INT(race->race_id), INT(room_id), INT(board_id), INT_OR_NULL(championship_id),
        INT(race->start_unix_ms), INT(race->laps), INT(race->duration_s), INT_OR_NULL(round_id),
        INT(race->slot), INT(race->edition), INT(race->penalty_ms[OFFENCE_JUMP_START]),
        INT(race->penalty_ms[OFFENCE_CUT]), INT(race->penalty_ms[OFFENCE_WRONG_WAY]),
        TEXT(race->session));
    if (championship_id)
        sql_run(db, "REPLACE INTO hosts (championship_id, room_id, last_race_id) VALUES (?, ?, ?)",
                INT(championship_id), INT(room_id), INT(race->race_id));
    if (race->has_classes)
        sql_run(db, "UPDATE races SET has_classes = 1 WHERE race_id = ?", INT(race->race_id));
    race_save_entries(db, race->race_id, item);
}

void race_save_lap(store *db, const record_lap *lap)
{
    if (!lap->race_id)
        return;
    sql_run(db,
            "INSERT OR IGNORE INTO crossings (race_id, race_lap, raced_us, grid) "
            "SELECT race_id, ?, ?, ? FROM races WHERE race_id = ?",
            INT(lap->race_laps), INT(lap->race_time_us), INT(lap->grid), INT(lap->race_id));
    sql_run(db,
            "UPDATE entries SET laps = ?3, raced_us = ?4, raced_penalty_ms = ?5, "
            "raced_status = ?6, raced_best_ms = coalesce(min(raced_best_ms, ?7), ?7, "
            "raced_best_ms), autopilot = autopilot OR ?8 "
            "WHERE race_id = ?1 AND grid = ?2 AND laps < ?3 AND status IS NULL",
            INT(lap->race_id), INT(lap->grid), INT(lap->race_laps), INT(lap->race_time_us),
            INT(lap->penalty_ms), INT(lap->took_flag ? CLASSIFY_FINISHED : CLASSIFY_RUNNING),
            INT_OR_NULL(lap->valid ? lap->lap_ms : 0), INT(lap->autopilot && !lap->driver.is_bot));
}

static const char *tyres_name(uint32_t compound)
{
    return compound != TYRES_NONE && compound <= TYRES_HARD ? tyre_specs[compound].name : NULL;
}

void race_save_pit_stop(store *db, const record_pit_stop *stop)
{
    sql_run(db,
            "INSERT OR IGNORE INTO stops "
            "(race_id, grid, number, race_lap, stopped_ms, lane_ms, tyres, old_tyres) "
            "SELECT race_id, grid, ?3, ?4, ?5, ?6, ?7, ?8 FROM entries "
            "WHERE race_id = ?1 AND grid = ?2",
            INT(stop->race_id), INT(stop->grid), INT(stop->number), INT(stop->race_lap),
            INT(stop->stopped_ms), INT(stop->lane_ms), TEXT(tyres_name(stop->tyres)),
            TEXT(tyres_name(stop->old_tyres)));
}

/* A race that was cut short before anyone finished a lap has nothing to be classified by. */
static void close_race(store *db, int64_t race_id, record_ending ending, int64_t end_unix_ms)
{
    bool abandoned =
        ending == RECORD_RACE_ABANDONED ||
        (ending == RECORD_RACE_INTERRUPTED &&
         !sql_int(db, "SELECT max(laps) FROM entries WHERE race_id = ?", INT(race_id)));
    sql_run(db, "UPDATE races SET ending = ?, state = ?, ended_at = ? WHERE race_id = ?",
            INT(ending), TEXT(abandoned ? "abandoned" : "provisional"), INT(end_unix_ms),
            INT(race_id));
    race_reclassify(db, race_id);
    feed_tell_result(db, race_id);
}

/* In a fleet, a race can be taken for crashed while its server runs on: by `dismiss`, or by a copy
 * of that server's folder. Its real end then counts, unless the stewards have closed the matter. */
static void take_back_interruption(store *db, int64_t race_id)
{
    if (db->source.origin)
        sql_run(db,
                "UPDATE races SET ending = 0, cut_off = 0 WHERE race_id = ?1 AND cut_off AND "
                "state <> 'final' AND NOT (state = 'abandoned' AND EXISTS ("
                "SELECT 1 FROM log WHERE race_id = ?1 AND action = 'abandon'))",
                INT(race_id));
}

void race_save_end(store *db, const record *item)
{
    const record_race_end *end = &item->race_end;
    take_back_interruption(db, end->race_id);
    if (!sql_int(db, "SELECT ending = 0 FROM races WHERE race_id = ?", INT(end->race_id)))
        return;
    race_save_entries(db, end->race_id, item);
    sql_run(db, "UPDATE races SET as_it_stood = ? WHERE race_id = ?", INT(end->as_it_stood),
            INT(end->race_id));
    close_race(db, end->race_id, end->ending ? end->ending : RECORD_RACE_COMPLETED,
               end->end_unix_ms);
}

#define RUNNING_ON "ending = 0 AND +room_id IN " ROOMS_OF("?")

void races_interrupt(store *db, const char *server)
{
    int64_t race_id;
    sql_run(db, "UPDATE races SET cut_off = 1 WHERE " RUNNING_ON, TEXT(server));
    while ((race_id = sql_int(db, "SELECT race_id FROM races WHERE " RUNNING_ON, TEXT(server))))
        close_race(db, race_id, RECORD_RACE_INTERRUPTED,
                   sql_int(db,
                           "SELECT started_at + max(raced_us) / 1000 FROM races "
                           "JOIN entries USING (race_id) WHERE race_id = ?",
                           INT(race_id)));
}
