/* Keeps each driver's best lap on each board. A board with laps from a private room has a second
 * set of rows without them, which are `public_only`. */
#include "server/store/internal.h"

#define INSERT_BEST                                                                                \
    "INSERT INTO bests (board_id, public_only, driver_id, autopilot, lap_ms, set_at, lap_id) "
#define DRIVERS_ROWS "FROM bests WHERE board_id = ?1 AND public_only = ?2 AND driver_id = ?3"

static bool has_private(store *db, int64_t board_id)
{
    return sql_int(db, "SELECT has_private FROM boards WHERE board_id = ?", INT(board_id));
}

/* Until its first private lap, the whole board is public. */
static void start_public_rows(store *db, int64_t board_id)
{
    if (sql_run(db, "UPDATE boards SET has_private = 1 WHERE board_id = ? AND NOT has_private",
                INT(board_id)))
        sql_run(db,
                INSERT_BEST "SELECT board_id, 1, driver_id, autopilot, lap_ms, set_at, lap_id "
                            "FROM bests WHERE board_id = ?",
                INT(board_id));
}

static bool offer(store *db, int64_t board_id, bool public_only, const board_entry *entry)
{
    const sql_value *values =
        SQL_VALUES(INT(board_id), INT(public_only), INT(entry->driver_id), INT(entry->autopilot),
                   INT(entry->lap_ms), INT(entry->set_unix_ms), INT(entry->lap_id));
    static const char has_better[] =
        "SELECT (lap_ms, set_at) <= (?5, ?6) " DRIVERS_ROWS " AND autopilot = ?4";
    if (sql_first_int(db, sql_bind(db, has_better, values)))
        return false;
    sql_changes(db, sql_bind(db, "DELETE " DRIVERS_ROWS " AND autopilot = ?4", values));
    return sql_changes(db, sql_bind(db, INSERT_BEST "VALUES (?, ?, ?, ?, ?, ?, ?)", values));
}

bool board_offer(store *db, int64_t board_id, const board_entry *entry)
{
    if (entry->is_private)
        start_public_rows(db, board_id);
    bool is_public_best =
        !entry->is_private && has_private(db, board_id) && offer(db, board_id, true, entry);
    return offer(db, board_id, false, entry) || is_public_best;
}

static void recount(store *db, int64_t board_id, bool public_only, int64_t driver_id)
{
    sql_run(db, "DELETE " DRIVERS_ROWS, INT(board_id), INT(public_only), INT(driver_id));
    for (int autopilot = 0; autopilot <= 1; autopilot++)
        sql_run(db,
                INSERT_BEST
                "SELECT ?1, ?2, driver_id, autopilot, lap_ms, set_at, lap_id "
                "FROM laps l INDEXED BY laps_by_driver LEFT JOIN rooms r USING (room_id) "
                "WHERE driver_id = ?3 AND autopilot = ?4 AND eligible AND NOT voided "
                "AND ?1 IN (board_id, event_board_id) AND NOT (?2 AND r.private IS 1) "
                "ORDER BY lap_ms, set_at, lap_id LIMIT 1",
                INT(board_id), INT(public_only), INT(driver_id), INT(autopilot));
    sql_run(db,
            "UPDATE proofs SET pinned = 1 WHERE NOT pinned AND lap_id IN "
            "(SELECT lap_id " DRIVERS_ROWS ")",
            INT(board_id), INT(public_only), INT(driver_id));
}

void board_recount(store *db, int64_t board_id, int64_t driver_id)
{
    if (!board_id)
        return;
    if (sql_int(db,
                "SELECT 1 FROM laps l WHERE driver_id = ? AND ? IN (board_id, event_board_id) "
                "AND " IN_PRIVATE("l.room_id"),
                INT(driver_id), INT(board_id)))
        start_public_rows(db, board_id);
    recount(db, board_id, false, driver_id);
    if (has_private(db, board_id))
        recount(db, board_id, true, driver_id);
}

uint32_t board_size(store *db, int64_t board_id, bool public_only)
{
    return (uint32_t)sql_int(db,
                             "SELECT sum(size) FROM bands WHERE board_id = ? AND public_only = ?",
                             INT(board_id), INT(public_only));
}

/* What was driven in the room is hidden, or shown, from now on. */
static void change_privacy(store *db, int64_t room_id, bool is_private)
{
    sql_run(db, "UPDATE rooms SET private = ? WHERE room_id = ?", INT(is_private), INT(room_id));
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT DISTINCT driver_id, board_id, event_board_id "
                                   "FROM laps WHERE room_id = ? AND eligible",
                                   INT(room_id));
    while (sql_next(db, rows)) {
        sql_row row = {rows, 0};
        int64_t driver_id = take_int(&row);
        board_recount(db, take_int(&row), driver_id);
        board_recount(db, take_int(&row), driver_id);
    }
}

int64_t room_for(store *db, const record_room *room)
{
    sql_row row = {
        sql_query(db, "SELECT room_id, private FROM rooms WHERE name = ?", TEXT(room->name)), 0};
    if (!sql_next(db, row.statement))
        return sql_insert(db, "INSERT INTO rooms (name, private) VALUES (?, ?)", TEXT(room->name),
                          INT(room->is_private));
    int64_t room_id = take_int(&row);
    if (take_int(&row) != room->is_private)
        change_privacy(db, room_id, room->is_private);
    return room_id;
}
