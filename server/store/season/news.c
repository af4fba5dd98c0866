/* What the core is told of a championship: who is entered, what is raced, and the points. */
#include <stdio.h>

#include "server/core/base/memory.h"
#include "server/store/season/season.h"

static void tell_season(store *db, int64_t championship_id, const char *notice, answer_hook *hook,
                        void *context)
{
    record_answer answer = {.kind = ANSWER_SEASON, .ok = true};
    snprintf(answer.message, sizeof answer.message, "%s", notice);
    sql_row row = {sql_query(db, "SELECT name FROM championships WHERE championship_id = ?",
                             INT(championship_id)),
                   0};
    if (!sql_next(db, row.statement))
        return;
    take_text(&row, answer.season.championship, sizeof answer.season.championship);
    sqlite3_stmt *rows = sql_query(
        db,
        "SELECT iif(state = 'pending', ?2, iif(state = 'entered', ?3, iif(state = 'reserve', ?4, "
        "?5))), name, 0 FROM sign_ups JOIN drivers USING (driver_id) WHERE championship_id = ?1 "
        "UNION ALL SELECT ?6, name, places FROM grid_drops JOIN drivers USING (driver_id) "
        "WHERE championship_id = ?1 AND places > 0 "
        "UNION ALL SELECT ?7, name, 0 FROM rounds INDEXED BY rounds_by_name CROSS JOIN held_rounds "
        "USING (round_id, championship_id) WHERE name <> '' AND championship_id = ?1",
        INT(championship_id), INT(SEASON_PENDING), INT(SEASON_ENTERED), INT(SEASON_RESERVE),
        INT(SEASON_DECLINED), INT(SEASON_GRID_DROP), INT(SEASON_RACED_ROUND));
    season_fact *facts = NULL;
    size_t count = 0;
    while (sql_next(db, rows)) {
        season_fact *fact = MEMORY_APPEND(facts, count);
        row = (sql_row){rows, 0};
        fact->kind = (season_fact_kind)take_int(&row);
        take_text(&row, fact->name, sizeof fact->name);
        fact->places = take_u32(&row);
    }
    answer.payload = facts;
    answer.payload_bytes = count * sizeof *facts;
    hook(context, &answer);
    free(facts);
}

void answer_at_commit(void *db, const record_answer *answer)
{
    store_answer(db, answer);
}

void season_announce(store *db, int64_t championship_id, const char *notice)
{
    tell_season(db, championship_id, db->source.hearing == RECORD_IS_REPEAT ? "" : notice,
                answer_at_commit, db);
}

void seasons_load(store *db, answer_hook *hook, void *context)
{
    sqlite3_stmt *all = sql_query(db, "SELECT championship_id FROM championships");
    while (sql_next(db, all))
        tell_season(db, sqlite3_column_int64(all, 0), "", hook, context);
}

static void announce_race(store *db, int64_t championship_id, int64_t race_id)
{
    answer_score scores[RECORD_MAX_ENTRANTS] = {0};
    size_t count = 0;
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT grid, s.points, n.points, position FROM scores s CROSS JOIN ranks n ON "
                  "(championship_id, is_team, holder_id, n.class) = (?, 0, driver_id, s.class) "
                  "WHERE race_id = ? AND grid",
                  INT(championship_id), INT(race_id));
    while (count < RECORD_MAX_ENTRANTS && sql_next(db, rows)) {
        sql_row row = {rows, 0};
        answer_score *score = &scores[count++];
        score->grid = take_u32(&row);
        score->points = take_u32(&row);
        score->total = (int32_t)take_int(&row);
        score->position = take_u32(&row);
    }
    store_answer(db, &(record_answer){.kind = ANSWER_POINTS,
                                      .ok = true,
                                      .payload = scores,
                                      .payload_bytes = count * sizeof *scores,
                                      .points = {race_id}});
}

/* Only a room's latest race can be on its drivers' screens. */
void season_announce_points(store *db, int64_t championship_id)
{
    sqlite3_stmt *races =
        sql_query(db,
                  "SELECT race_id FROM hosts h CROSS JOIN races ON race_id = last_race_id "
                  "WHERE h.championship_id = ? AND ending",
                  INT(championship_id));
    while (sql_next(db, races))
        announce_race(db, championship_id, sqlite3_column_int64(races, 0));
}
