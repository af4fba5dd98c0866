/* Works stored results out from what was raced and what was decided. */
#include "server/store/season/season.h"

void race_read_sheet(store *db, int64_t race_id, classify_sheet *sheet)
{
    sql_row race = {sql_query(db,
                              "SELECT edition, planned_laps, planned_s, ending <> 0 FROM races "
                              "WHERE race_id = ?",
                              INT(race_id)),
                    0};
    *sheet = (classify_sheet){.rules.kind = SESSION_RACE};
    if (!sql_next(db, race.statement))
        return;
    sheet->rules.edition = (classify_edition)take_int(&race);
    sheet->rules.laps = take_u32(&race);
    sheet->rules.duration_s = take_u32(&race);
    sheet->is_over = take_int(&race);

    sqlite3_stmt *rows = sql_query(
        db,
        "SELECT grid, raced_status, laps, raced_us, raced_best_ms, raced_penalty_ms, road_laps,"
        " road_us, car,"
        " (SELECT sum(penalty_ms) FROM decisions WHERE race_id = ?1 AND grid = e.grid),"
        " (SELECT disqualified FROM decisions WHERE race_id = ?1 AND grid = e.grid"
        "  AND disqualified IS NOT NULL ORDER BY decision_id DESC), l.has_void, l.best_ms "
        "FROM entries e LEFT JOIN ("
        " SELECT driver_id, max(voided) AS has_void,"
        "  min(iif(valid AND NOT voided, lap_ms, NULL)) AS best_ms"
        " FROM laps INDEXED BY laps_by_race WHERE race_id = ?1 GROUP BY driver_id"
        ") l USING (driver_id) WHERE race_id = ?1 AND grid BETWEEN 1 AND ?2",
        INT(race_id), INT(FIELD_SEATS));
    while (sql_next(db, rows)) {
        sql_row row = {rows, 0};
        uint32_t seat = take_u32(&row) - 1;
        classify_raced *raced = &sheet->raced[seat];
        classify_ruling *ruling = &sheet->rulings[seat];
        int64_t status = take_int(&row);
        sheet->seats |= SEAT_BIT(seat);
        raced->grid = seat + 1;
        raced->status = status == CLASSIFY_FINISHED || status == CLASSIFY_RETIRED
                            ? (classify_status)status
                            : CLASSIFY_UNFINISHED;
        raced->laps = take_u32(&row);
        raced->total_us = (uint64_t)take_int(&row);
        raced->best_lap_ms = take_u32(&row);
        raced->penalty_ms = take_u32(&row);
        raced->road_laps = take_u32(&row);
        raced->road_us = (uint64_t)take_int(&row);
        raced->kind = take_car(&row);
        ruling->penalty_ms = (int32_t)take_int(&row);
        ruling->disqualified = take_int(&row);
        ruling->has_void_laps = take_int(&row);
        ruling->best_lap_ms = take_u32(&row);
    }
}

void race_reclassify(store *db, int64_t race_id)
{
    classify_sheet sheet;
    race_read_sheet(db, race_id, &sheet);
    if (!sheet.is_over)
        return;
    classify(&sheet);
    FOR_EACH_SEAT (seat, sheet.seats) {
        const classify_place *place = &sheet.places[seat];
        sql_run(db,
                "UPDATE entries SET position = ?, class_position = ?, status = ?, best_lap_ms = ?, "
                "penalty_ms = ?, "
                "classified = ?, fastest_lap = ?, laps_down = ?, gap_ms = iif(?, ?, NULL) "
                "WHERE race_id = ? AND grid = ?",
                INT(place->position), INT(place->class_position),
                TEXT(classify_status_name(place->status)), INT_OR_NULL(place->best_lap_ms),
                INT(place->penalty_ms), INT(place->classified), INT(place->fastest_lap),
                INT(place->laps_down), INT(place->has_gap && place->total_ms), INT(place->gap_ms),
                INT(race_id), INT(seat + 1));
    }
    race_rescore(db, race_id);
}

static void read_standing_lap(store *db, int64_t round_id, uint32_t slot, uint32_t arrival,
                              classify_ruling *ruling)
{
    sqlite3_stmt *laps = sql_query(db,
                                   "SELECT voided, lap_ms, at_us FROM qualifying_laps q "
                                   "JOIN laps USING (lap_id) WHERE valid AND "
                                   "(round_id, slot, arrival) = (?, ?, ?) ORDER BY lap_ms, at_us",
                                   INT(round_id), INT(slot), INT(arrival));
    while (sql_next(db, laps)) {
        sql_row row = {laps, 0};
        if (take_int(&row)) {
            ruling->has_void_laps = true;
        } else if (!ruling->best_lap_ms) {
            ruling->best_lap_ms = take_u32(&row);
            ruling->best_at_us = (uint64_t)take_int(&row);
        }
    }
}

void qualifying_reclassify(store *db, int64_t round_id, uint32_t slot)
{
    classify_sheet sheet = {.rules = {SESSION_QUALIFYING, CLASSIFY_EDITION}, .is_over = true};
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT arrival, raced_best_ms, raced_best_us, car FROM qualifiers "
                  "WHERE round_id = ? AND slot = ?",
                  INT(round_id), INT(slot));
    for (uint32_t seat = 0; seat < FIELD_SEATS && sql_next(db, rows); seat++) {
        sql_row row = {rows, 0};
        classify_raced *raced = &sheet.raced[seat];
        sheet.seats |= SEAT_BIT(seat);
        raced->grid = take_u32(&row);
        raced->best_lap_ms = take_u32(&row);
        raced->best_at_us = (uint64_t)take_int(&row);
        raced->kind = take_car(&row);
        read_standing_lap(db, round_id, slot, raced->grid, &sheet.rulings[seat]);
    }
    classify(&sheet);
    FOR_EACH_SEAT (seat, sheet.seats)
        sql_run(db,
                "UPDATE qualifiers SET position = ?, class_position = ?, best_lap_ms = ? "
                "WHERE (round_id, slot, arrival) = (?, ?, ?)",
                INT(sheet.places[seat].position), INT(sheet.places[seat].class_position),
                INT_OR_NULL(sheet.places[seat].best_lap_ms), INT(round_id), INT(slot),
                INT(sheet.raced[seat].grid));
    round_rescore(db, round_id);
}
