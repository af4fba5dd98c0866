/* Whole laps and races, with what it takes to drive them again. */
#include <stdlib.h>
#include <string.h>

#include "server/core/base/memory.h"
#include "server/store/internal.h"

static car_livery take_livery(sql_row *row)
{
    uint32_t colour = take_u32(row);
    return livery_of(colour, take_u32(row));
}

static uint32_t scenery_of_track(store *db, const char *track)
{
    return (uint32_t)sql_int(db, "SELECT scenery FROM tracks WHERE name = ?", TEXT(track));
}

static void take_lap(sqlite3_stmt *statement, store_lap *out)
{
    sql_row row = {statement, 0};
    record_lap *lap = &out->lap;
    *out = (store_lap){.lap_id = take_int(&row)};
    take_bytes(&row, lap->driver.key, sizeof lap->driver.key);
    take_text(&row, lap->driver.name, sizeof lap->driver.name);
    take_text(&row, lap->room.name, sizeof lap->room.name);
    lap->room.is_private = take_int(&row);
    lap->session = (session_kind)take_int(&row);
    take_bytes(&row, lap->course, sizeof lap->course);
    take_text(&row, lap->event, sizeof lap->event);
    lap->set_unix_ms = take_int(&row);
    lap->lap_ms = take_u32(&row);
    for (int sector = 0; sector < RECORD_SECTORS; sector++)
        lap->sector_ms[sector] = take_u32(&row);
    lap->front_wing = (uint8_t)take_int(&row);
    lap->rear_wing = (uint8_t)take_int(&row);
    lap->car = take_car(&row);
    lap->driver.livery = take_livery(&row);
    lap->valid = take_int(&row);
    lap->on_board = take_int(&row);
    lap->autopilot = take_int(&row);
    lap->race_id = take_int(&row);
    lap->race_laps = take_u32(&row);
    take_text(&row, out->track, sizeof out->track);
    out->model = take_u32(&row);
    out->voided = take_int(&row);
    out->course = take_blob(&row, &out->course_bytes);
    out->proof = take_blob(&row, &out->proof_bytes);
    size_t fixed_size;
    out->origin = take_blob(&row, &fixed_size);
    out->signature = take_blob(&row, &fixed_size);
}

store_result store_visit_laps(store *db, int64_t lap_id, bool public_only, store_lap_visitor *visit,
                              void *context)
{
    sql_begin(db, SQL_READ);
    sqlite3_stmt *laps = sql_query(
        db,
        "SELECT l.lap_id, coalesce(i.driver_key, d.key), coalesce(i.driver_name, d.name), r.name, "
        "r.private, session, c.digest, e.event, set_at, lap_ms, sector1_ms, sector2_ms, "
        "sector3_ms, "
        "front_wing, rear_wing, o.car, colour, number, "
        "valid, coalesce(i.eligible, l.eligible), autopilot, race_id, "
        "race_lap, "
        "c.name, o.model, voided, c.wire, p.bytes, i.origin, i.signature FROM laps l "
        "CROSS JOIN drivers d USING (driver_id) CROSS JOIN boards o ON o.board_id = l.board_id "
        "CROSS JOIN courses c ON c.course_id = o.course_id LEFT JOIN rooms r ON r.room_id = "
        "l.room_id "
        "LEFT JOIN boards e ON e.board_id = l.event_board_id LEFT JOIN proofs p USING (lap_id) "
        "LEFT JOIN imports i USING (lap_id) "
        "WHERE l.lap_id BETWEEN ? AND ? AND NOT (? AND r.private IS 1) ORDER BY l.lap_id",
        INT(lap_id), INT(lap_id ? lap_id : INT64_MAX), INT(public_only));
    bool found = false;
    while (sql_next(db, laps)) {
        store_lap lap;
        take_lap(laps, &lap);
        lap.scenery = scenery_of_track(db, lap.track);
        found = true;
        if (!visit(context, &lap))
            break;
    }
    return sql_end_search(db, found);
}

static void take_race(sqlite3_stmt *statement, store_race *race)
{
    sql_row row = {statement, 0};
    record_race_start *start = &race->start;
    *race = (store_race){.start.race_id = take_int(&row)};
    take_text(&row, start->room.name, sizeof start->room.name);
    start->room.is_private = take_int(&row);
    take_bytes(&row, start->course, sizeof start->course);
    take_text(&row, start->championship, sizeof start->championship);
    start->start_unix_ms = take_int(&row);
    start->laps = take_u32(&row);
    start->duration_s = take_u32(&row);
    start->edition = take_u32(&row);
    for (offence kind = 0; kind < OFFENCES; kind++)
        start->penalty_ms[kind] = take_u32(&row);
    race->as_it_stood = take_int(&row);
    race->is_cut_off = take_int(&row);
    race->state = (store_race_state)take_int(&row);
    race->ending = (record_ending)take_int(&row);
    take_text(&row, race->track, sizeof race->track);
    race->model = take_u32(&row);
    race->course = take_blob(&row, &race->course_bytes);
}

static void read_void_laps(store *db, int64_t race_id, int64_t driver_id, store_verdict *verdict)
{
    sqlite3_stmt *laps = sql_query(db,
                                   "SELECT race_lap FROM laps INDEXED BY laps_by_race "
                                   "WHERE race_id = ? AND driver_id = ? AND voided ORDER BY 1",
                                   INT(race_id), INT(driver_id));
    while (sql_next(db, laps))
        *MEMORY_APPEND(verdict->void_laps, verdict->void_count) = take_u32(&(sql_row){laps, 0});
}

/* As it is stored, so that `verify` sees a result that was changed by hand. */
static void take_place(sql_row *row, classify_place *place)
{
    char status[RECORD_NAME_SIZE];
    place->position = take_u32(row);
    take_text(row, status, sizeof status);
    for (classify_status known = 0; known <= CLASSIFY_DISQUALIFIED; known++)
        if (strcmp(status, classify_status_name(known)) == 0)
            place->status = known;
    place->best_lap_ms = take_u32(row);
    place->penalty_ms = take_u32(row);
    place->classified = take_int(row);
    place->fastest_lap = take_int(row);
}

static void read_entrants(store *db, store_race *race)
{
    classify_sheet sheet;
    race_read_sheet(db, race->start.race_id, &sheet);
    sqlite3_stmt *rows = sql_query(
        db,
        "SELECT grid, driver_id, key, coalesce(name, bot_name), colour, number, autopilot, "
        "set_aside, position, status, best_lap_ms, penalty_ms, classified, fastest_lap "
        "FROM entries LEFT JOIN drivers USING (driver_id) "
        "WHERE race_id = ? AND grid BETWEEN 1 AND ? ORDER BY grid",
        INT(race->start.race_id), INT(RECORD_MAX_ENTRANTS));
    while (race->entrant_count < RECORD_MAX_ENTRANTS && sql_next(db, rows)) {
        sql_row row = {rows, 0};
        store_verdict *verdict = &race->verdicts[race->entrant_count];
        record_entrant *entrant = &race->entrants[race->entrant_count++];
        uint32_t seat = take_u32(&row) - 1;
        int64_t driver_id = take_int(&row);
        record_entrant_set(entrant, &sheet.raced[seat]);
        take_bytes(&row, entrant->driver.key, sizeof entrant->driver.key);
        take_text(&row, entrant->driver.name, sizeof entrant->driver.name);
        entrant->driver.is_bot = !driver_id;
        entrant->driver.livery = take_livery(&row);
        entrant->autopilot = take_int(&row);
        entrant->set_aside = take_int(&row);
        take_place(&row, &verdict->place);
        verdict->penalty_ms = sheet.rulings[seat].penalty_ms;
        verdict->disqualified = sheet.rulings[seat].disqualified;
        if (sheet.rulings[seat].has_void_laps)
            read_void_laps(db, race->start.race_id, driver_id, verdict);
    }
}

/* NULL if it was not kept, or if a part is missing. */
static uint8_t *read_replay(store *db, int64_t race_id, size_t *replay_bytes)
{
    size_t total = (size_t)sql_int(db,
                                   "SELECT sum(length(bytes)) * (count(*) = max(part) + 1) "
                                   "FROM replays WHERE race_id = ?",
                                   INT(race_id));
    uint8_t *replay = total ? malloc(total) : NULL;
    if (!replay) {
        sql_check(db, total ? SQLITE_NOMEM : SQLITE_OK);
        return NULL;
    }
    sqlite3_stmt *parts =
        sql_query(db, "SELECT bytes FROM replays WHERE race_id = ? ORDER BY part", INT(race_id));
    while (sql_next(db, parts)) {
        size_t part_bytes;
        const uint8_t *part = take_blob(&(sql_row){parts, 0}, &part_bytes);
        if (part && part_bytes <= total - *replay_bytes) {
            memcpy(replay + *replay_bytes, part, part_bytes);
            *replay_bytes += part_bytes;
        }
    }
    return replay;
}

store_result store_visit_races(store *db, int64_t race_id, bool public_only,
                               store_race_visitor *visit, void *context)
{
    sql_begin(db, SQL_READ);
    sqlite3_stmt *races = sql_query(
        db,
        "SELECT race_id, r.name, r.private, c.digest, h.name, started_at, planned_laps, planned_s, "
        "edition, jump_start_ms, cut_ms, wrong_way_ms, as_it_stood, cut_off, "
        "CASE state WHEN 'final' THEN 1 WHEN 'abandoned' THEN 2 ELSE 0 END, "
        "ending, c.name, o.model, c.wire FROM races a CROSS JOIN rooms r USING (room_id) "
        "CROSS JOIN boards o USING (board_id) CROSS JOIN courses c USING (course_id) "
        "LEFT JOIN championships h USING (championship_id) "
        "WHERE race_id BETWEEN ? AND ? AND NOT (? AND r.private) ORDER BY race_id",
        INT(race_id), INT(race_id ? race_id : INT64_MAX), INT(public_only));
    bool found = false, wanted = true;
    while (wanted && sql_next(db, races)) {
        store_race race;
        take_race(races, &race);
        read_entrants(db, &race);
        race.scenery = scenery_of_track(db, race.track);
        uint8_t *replay = read_replay(db, race.start.race_id, &race.replay_bytes);
        race.replay = replay;
        found = true;
        wanted = !db->failure && visit(context, &race);
        free(replay);
        for (size_t i = 0; i < race.entrant_count; i++)
            free(race.verdicts[i].void_laps);
    }
    return sql_end_search(db, found);
}
