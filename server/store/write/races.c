/* Races: the grid, each car's progress, and the classification that follows from them. */
#include "server/store/internal.h"

static size_t entrant_count(const record *item)
{
    size_t count = item->payload_bytes / sizeof(record_entrant);
    return count < RECORD_MAX_ENTRANTS ? count : RECORD_MAX_ENTRANTS;
}

static void enter(store *db, int64_t race_id, const record_entrant *entrant)
{
    if (sql_int(db, "SELECT 1 FROM entries WHERE race_id = ? AND grid = ?", INT(race_id),
                INT(entrant->grid)))
        return;
    int64_t driver_id = entrant->driver.is_bot ? 0 : driver_for(db, &entrant->driver);
    sql_run(db,
            "INSERT INTO entries (race_id, grid, driver_id, bot_name, colour, number) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            INT(race_id), INT(entrant->grid), INT_OR_NULL(driver_id),
            TEXT(driver_id ? NULL : entrant->driver.name), INT(entrant->driver.livery.colour),
            INT(entrant->driver.livery.number));
}

void race_save_start(store *db, const record *item)
{
    const record_race_start *race = &item->race_start;
    int64_t room_id = room_for(db, &race->room), board_id = board_for(db, race->course, "");
    int64_t championship_id = race->championship[0] ? championship_for(db, race->championship) : 0;
    sql_run(db,
            "INSERT INTO races (race_id, room_id, board_id, championship_id, started_at, "
            "planned_laps, planned_s) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            INT(race->race_id), INT(room_id), INT(board_id), INT_OR_NULL(championship_id),
            INT(race->start_unix_ms), INT(race->laps), INT(race->duration_s));
    const record_entrant *entrants = item->payload;
    for (size_t i = 0; i < entrant_count(item); i++)
        enter(db, race->race_id, &entrants[i]);
}

void race_save_lap(store *db, const record_lap *lap)
{
    if (!lap->race_id)
        return;
    sql_run(db,
            "UPDATE entries SET laps = ?3, raced_us = ?4, raced_penalty_ms = ?5, "
            "raced_status = ?6, raced_best_ms = coalesce(min(raced_best_ms, ?7), ?7, "
            "raced_best_ms) WHERE race_id = ?1 AND grid = ?2 AND laps < ?3 AND status IS NULL",
            INT(lap->race_id), INT(lap->grid), INT(lap->race_laps), INT(lap->race_time_us),
            INT(lap->penalty_ms), INT(lap->took_flag ? CLASSIFY_FINISHED : CLASSIFY_RUNNING),
            INT_OR_NULL(lap->valid ? lap->lap_ms : 0));
}

static size_t read_entries(store *db, int64_t race_id, classify_entry *entries)
{
    /* Once a lap of the entry is void, its best is the best of the others. */
    sqlite3_stmt *rows = sql_query(
        db,
        "SELECT grid, laps, raced_us, max(raced_penalty_ms + steward_penalty_ms, 0),"
        " (SELECT iif(max(voided), min(iif(valid AND NOT voided, lap_ms, NULL)), raced_best_ms)"
        "  FROM laps l INDEXED BY laps_by_race"
        "  WHERE l.race_id = e.race_id AND l.driver_id = e.driver_id),"
        " raced_status, coalesce(steward_disqualified, raced_status = ?2) "
        "FROM entries e WHERE race_id = ?1",
        INT(race_id), INT(CLASSIFY_DISQUALIFIED));
    size_t count = 0;
    while (count < RECORD_MAX_ENTRANTS && sql_next(db, rows)) {
        sql_row row = {rows, 0};
        classify_entry *entry = &entries[count++];
        *entry = (classify_entry){.grid = (uint8_t)take_int(&row)};
        entry->laps = take_u32(&row);
        entry->total_us = (uint64_t)take_int(&row);
        entry->penalty_ms = take_u32(&row);
        entry->best_lap_ms = take_u32(&row);
        int64_t raced = take_int(&row);
        if (take_int(&row))
            entry->status = CLASSIFY_DISQUALIFIED;
        else if (raced == CLASSIFY_FINISHED || raced == CLASSIFY_RETIRED)
            entry->status = (classify_status)raced;
        else
            entry->status = CLASSIFY_UNFINISHED;
    }
    return count;
}

void race_reclassify(store *db, int64_t race_id)
{
    if (!sql_int(db, "SELECT ending FROM races WHERE race_id = ?", INT(race_id)))
        return;
    classify_entry entries[RECORD_MAX_ENTRANTS];
    uint8_t order[RECORD_MAX_ENTRANTS];
    size_t count = read_entries(db, race_id, entries);
    classify_race(entries, count, order);
    for (size_t place = 0; place < count; place++) {
        const classify_entry *entry = &entries[order[place]];
        sql_run(db,
                "UPDATE entries SET position = ?, status = ?, best_lap_ms = ? "
                "WHERE race_id = ? AND grid = ?",
                INT(place + 1), TEXT(classify_status_name(entry->status)),
                INT_OR_NULL(entry->best_lap_ms), INT(race_id), INT(entry->grid));
    }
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
}

void race_save_end(store *db, const record *item)
{
    const record_race_end *end = &item->race_end;
    if (!sql_int(db, "SELECT ending = 0 FROM races WHERE race_id = ?", INT(end->race_id)))
        return;
    const record_entrant *entrants = item->payload;
    for (size_t i = 0; i < entrant_count(item); i++) {
        const record_entrant *entrant = &entrants[i];
        enter(db, end->race_id, entrant);
        sql_run(db,
                "UPDATE entries SET laps = ?, raced_us = ?, raced_best_ms = ?, "
                "raced_penalty_ms = ?, raced_status = ? WHERE race_id = ? AND grid = ?",
                INT(entrant->laps), INT(entrant->race_time_us), INT_OR_NULL(entrant->best_lap_ms),
                INT(entrant->penalty_ms), INT(entrant->status), INT(end->race_id),
                INT(entrant->grid));
    }
    close_race(db, end->race_id, end->ending ? end->ending : RECORD_RACE_COMPLETED,
               end->end_unix_ms);
}

void races_interrupt(store *db)
{
    int64_t race_id;
    while ((race_id = sql_int(db, "SELECT race_id FROM races WHERE ending = 0")))
        close_race(db, race_id, RECORD_RACE_INTERRUPTED,
                   sql_int(db,
                           "SELECT started_at + max(raced_us) / 1000 FROM races "
                           "JOIN entries USING (race_id) WHERE race_id = ?",
                           INT(race_id)));
}
