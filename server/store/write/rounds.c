/* Rounds, their sessions, and the results of qualifying. */
#include "server/store/feed/feed.h"
#include "server/store/season/season.h"

void round_save(store *db, const record_round *round)
{
    int64_t room_id = room_for(db, &round->room);
    int64_t championship_id =
        round->championship[0] ? championship_for(db, round->championship) : 0;
    sql_run(db,
            "INSERT INTO rounds (round_id, room_id, championship_id, turn, scheduled_at, due_at, "
            "spent, name) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET "
            "(room_id, championship_id, turn, scheduled_at, due_at, spent, name) = "
            "(?2, ?3, ?4, ?5, ?6, ?7, ?8)",
            INT(round->round_id), INT(room_id), INT_OR_NULL(championship_id), INT(round->turn),
            INT_OR_NULL(round->scheduled_unix_ms), INT_OR_NULL(round->due_unix_ms),
            INT(round->is_spent), TEXT(round->name));
}

int64_t round_add_spent(store *db, int64_t room_id, int64_t championship_id)
{
    return sql_insert(db, "INSERT INTO rounds (room_id, championship_id, spent) VALUES (?, ?, 1)",
                      INT(room_id), INT_OR_NULL(championship_id));
}

void round_save_mark(store *db, const record_mark *mark)
{
    sql_run(db,
            "INSERT INTO rounds (room_id, turn, scheduled_at, spent) "
            "SELECT room_id, iif(?1 GLOB 'round of *', ?2 - 1, NULL), "
            "iif(?1 GLOB 'start of *', ?2 * 1000, NULL), 1 FROM rooms WHERE name = substr(?1, 10) "
            "LIMIT 1",
            TEXT(mark->name), INT(mark->value));
}

static void abandon_earlier_races(store *db, const record_session *session)
{
    int64_t race_id;
    while ((race_id =
                sql_int(db,
                        "UPDATE races SET state = 'abandoned' WHERE race_id = ("
                        "SELECT race_id FROM races WHERE round_id = ? AND slot >= ? AND "
                        "race_id < ? AND state <> 'abandoned') RETURNING race_id",
                        INT(session->round_id), INT(session->slot), INT(session->first_race_id)))) {
        race_rescore(db, race_id);
        log_save(db, &(record_log){.at_unix_ms = session->at_unix_ms,
                                   .race_id = race_id,
                                   .actor = "server",
                                   .action = "abandon",
                                   .detail = "it is being run again"});
    }
}

void session_save(store *db, const record_session *session)
{
    static const char *const forget[] = {
        "DELETE FROM qualifying_laps WHERE round_id = ? AND slot >= ?",
        "DELETE FROM qualifiers WHERE round_id = ? AND slot >= ?",
        "DELETE FROM sessions WHERE round_id = ? AND slot >= ?"};
    bool is_new =
        !sql_int(db, "SELECT 1 FROM sessions WHERE (round_id, slot, started_at) = (?, ?, ?)",
                 INT(session->round_id), INT(session->slot), INT(session->at_unix_ms));
    for (size_t i = 0; i < sizeof forget / sizeof *forget; i++)
        sql_run(db, forget[i], INT(session->round_id), INT(session->slot));
    abandon_earlier_races(db, session);
    int64_t board_id = board_for(db, session->course, "");
    sql_run(db,
            "INSERT INTO sessions (round_id, slot, kind, board_id, started_at) "
            "SELECT round_id, ?2, ?3, ?4, ?5 FROM rounds WHERE round_id = ?1",
            INT(session->round_id), INT(session->slot), INT(session->kind), INT(board_id),
            INT(session->at_unix_ms));
    if (is_new)
        feed_tell_session(db, session);
}

void qualifying_save_lap(store *db, int64_t lap_id, const record_lap *lap)
{
    if (lap->session == SESSION_QUALIFYING && lap->round_id)
        sql_run(db,
                "INSERT OR IGNORE INTO qualifying_laps (lap_id, round_id, slot, arrival, at_us) "
                "VALUES (?, ?, ?, ?, ?)",
                INT(lap_id), INT(lap->round_id), INT(lap->slot), INT(lap->grid),
                INT(lap->race_time_us));
}

/* By the car's laps first, because its key may have been revoked since they were set. */
static int64_t qualifier_of(store *db, const record_session *session, const record_entrant *entrant)
{
    if (entrant->driver.is_bot)
        return 0;
    int64_t driver_id = sql_int(db,
                                "SELECT driver_id FROM qualifying_laps q JOIN laps USING (lap_id) "
                                "WHERE (round_id, slot, arrival) = (?, ?, ?)",
                                INT(session->round_id), INT(session->slot), INT(entrant->grid));
    return driver_id ? driver_id : driver_for(db, &entrant->driver);
}

void qualifying_save_end(store *db, const record *item)
{
    const record_session *session = &item->session;
    const record_entrant *entrant = item->payload;
    for (size_t i = 0; i < record_entrant_count(item); i++, entrant++) {
        int64_t driver_id = qualifier_of(db, session, entrant);
        sql_run(db,
                "INSERT OR IGNORE INTO qualifiers (round_id, slot, arrival, driver_id, bot_name, "
                "autopilot, raced_best_ms, raced_best_us, car) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                INT(session->round_id), INT(session->slot), INT(entrant->grid),
                INT_OR_NULL(driver_id), TEXT(driver_id ? NULL : entrant->driver.name),
                INT(entrant->autopilot), INT_OR_NULL(entrant->best_lap_ms),
                INT(entrant->best_at_us), CAR(entrant->car));
    }
    qualifying_reclassify(db, session->round_id, session->slot);
}

/* A round with a race that was not abandoned is spent, even if a crash lost the record that said
 * so. */
#define IS_SPENT                                                                                   \
    "(spent OR EXISTS (SELECT 1 FROM races a WHERE a.round_id = u.round_id AND "                   \
    "state <> 'abandoned'))"
#define LATEST_ROUND(condition)                                                                    \
    " FROM rounds u WHERE round_id = (SELECT max((SELECT round_id FROM rounds u "                  \
    "WHERE u.room_id = r.room_id AND " condition " ORDER BY round_id DESC)) "                      \
    "FROM rooms r WHERE name = ? AND server = " OWN_SERVER ")"

static void read_calendar(store *db, answer_calendar *calendar)
{
    calendar->last_start_unix_ms = sql_int(
        db, "SELECT scheduled_at" LATEST_ROUND("scheduled_at AND " IS_SPENT), TEXT(calendar->room));
    sql_row row = {sql_query(db,
                             "SELECT turn, " IS_SPENT
                             ", round_id, scheduled_at, due_at" LATEST_ROUND("turn IS NOT NULL"),
                             TEXT(calendar->room)),
                   0};
    if (!sql_next(db, row.statement))
        return;
    calendar->turn = take_int(&row);
    if (take_int(&row)) {
        calendar->turn++;
        return;
    }
    calendar->open_round_id = take_int(&row);
    calendar->open_scheduled_unix_ms = take_int(&row);
    calendar->open_due_unix_ms = take_int(&row);
}

void calendars_load(store *db, answer_hook *hook, void *context)
{
    sqlite3_stmt *rooms =
        sql_query(db, "SELECT DISTINCT name FROM rooms r WHERE server = " OWN_SERVER " AND EXISTS ("
                      "SELECT 1 FROM rounds WHERE room_id = r.room_id)");
    while (sql_next(db, rooms)) {
        record_answer answer = {.kind = ANSWER_CALENDAR, .ok = true};
        take_text(&(sql_row){rooms, 0}, answer.calendar.room, sizeof answer.calendar.room);
        read_calendar(db, &answer.calendar);
        hook(context, &answer);
    }
}
