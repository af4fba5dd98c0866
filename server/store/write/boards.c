/* Keeps each driver's best lap on each board, for each of the board's audiences. */
#include "server/store/internal.h"

#define INSERT_BEST                                                                                \
    "INSERT INTO bests (board_id, audience, driver_id, autopilot, lap_ms, set_at, lap_id) "
#define DRIVERS_ROWS "FROM bests WHERE board_id = ?1 AND audience = ?2 AND driver_id = ?3"

int64_t board_rows_for(store *db, int64_t board_id, int64_t audience)
{
    return sql_int(db,
                   "SELECT max(audience) FROM board_audiences "
                   "WHERE board_id = ? AND audience IN (?, ?)",
                   INT(board_id), INT(audience), INT(AUDIENCE_PUBLIC));
}

static void start_rows(store *db, int64_t board_id, int64_t audience, int64_t copied)
{
    if (sql_run(db, "INSERT OR IGNORE INTO board_audiences (board_id, audience) VALUES (?, ?)",
                INT(board_id), INT(audience)))
        sql_run(db,
                INSERT_BEST "SELECT ?1, ?2, driver_id, autopilot, lap_ms, set_at, lap_id "
                            "FROM bests WHERE board_id = ?1 AND audience = ?3",
                INT(board_id), INT(audience), INT(copied));
}

/* Until a board's first private lap, all of it is public. Until a private room's first lap there,
 * the room sees what the public does. */
static void admit_audience(store *db, int64_t board_id, int64_t audience)
{
    if (audience == AUDIENCE_PUBLIC)
        return;
    start_rows(db, board_id, AUDIENCE_PUBLIC, AUDIENCE_ADMINS);
    start_rows(db, board_id, audience, AUDIENCE_PUBLIC);
}

static bool offer(store *db, int64_t board_id, int64_t audience, const board_entry *entry)
{
    const sql_value *values =
        SQL_VALUES(INT(board_id), INT(audience), INT(entry->driver_id), INT(entry->autopilot),
                   INT(entry->lap_ms), INT(entry->set_unix_ms), INT(entry->lap_id));
    static const char has_better[] =
        "SELECT (lap_ms, set_at) <= (?5, ?6) " DRIVERS_ROWS " AND autopilot = ?4";
    if (sql_first_int(db, sql_bind(db, has_better, values)))
        return false;
    sql_changes(db, sql_bind(db, "DELETE " DRIVERS_ROWS " AND autopilot = ?4", values));
    return sql_changes(db, sql_bind(db, INSERT_BEST "VALUES (?, ?, ?, ?, ?, ?, ?)", values));
}

static sqlite3_stmt *audiences_of(store *db, int64_t board_id)
{
    return sql_query(db, "SELECT audience FROM board_audiences WHERE board_id = ?", INT(board_id));
}

bool board_offer(store *db, int64_t board_id, const board_entry *entry)
{
    admit_audience(db, board_id, entry->audience);
    bool is_best = offer(db, board_id, AUDIENCE_ADMINS, entry);
    for (sqlite3_stmt *rows = audiences_of(db, board_id); sql_next(db, rows);) {
        int64_t audience = sqlite3_column_int64(rows, 0);
        if (entry->audience == AUDIENCE_PUBLIC || entry->audience == audience)
            is_best |= offer(db, board_id, audience, entry);
    }
    return is_best;
}

static void recount(store *db, int64_t board_id, int64_t audience, int64_t driver_id)
{
    static const char insert_best[] =
        INSERT_BEST "SELECT ?1, ?2, driver_id, autopilot, lap_ms, set_at, lap_id "
                    "FROM laps l INDEXED BY laps_by_driver "
                    "WHERE driver_id = ?3 AND autopilot = ?4 AND eligible AND NOT voided "
                    "AND ?1 IN (board_id, event_board_id) "
                    "AND " SEEN_BY("?2", "l.room_id") " ORDER BY lap_ms, set_at, lap_id LIMIT 1";
    sql_run(db, "DELETE " DRIVERS_ROWS, INT(board_id), INT(audience), INT(driver_id));
    for (int autopilot = 0; autopilot <= 1; autopilot++)
        sql_run(db, insert_best, INT(board_id), INT(audience), INT(driver_id), INT(autopilot));
    sql_run(db,
            "UPDATE proofs SET pinned = 1 WHERE NOT pinned AND lap_id IN "
            "(SELECT lap_id " DRIVERS_ROWS ")",
            INT(board_id), INT(audience), INT(driver_id));
}

void board_recount(store *db, int64_t board_id, int64_t driver_id)
{
    if (!board_id)
        return;
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT DISTINCT audience FROM laps JOIN rooms USING (room_id) "
                                   "WHERE driver_id = ? AND ? IN (board_id, event_board_id)",
                                   INT(driver_id), INT(board_id));
    while (sql_next(db, rows))
        admit_audience(db, board_id, sqlite3_column_int64(rows, 0));
    recount(db, board_id, AUDIENCE_ADMINS, driver_id);
    for (rows = audiences_of(db, board_id); sql_next(db, rows);)
        recount(db, board_id, sqlite3_column_int64(rows, 0), driver_id);
}

uint32_t board_size(store *db, int64_t board_id, int64_t audience)
{
    return (uint32_t)sql_int(db, "SELECT sum(size) FROM bands WHERE board_id = ? AND audience = ?",
                             INT(board_id), INT(audience));
}
